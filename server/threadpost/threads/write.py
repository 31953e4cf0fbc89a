"""Writing a message on this Domain: stamp it, store it, and queue its deliveries."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from threadpost.accounts.people import Person
from threadpost.core.addresses import daemon_of
from threadpost.core.clock import DAY
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.protocol.order import stamp
from threadpost.protocol.roster import NO_CHANGE, Change
from threadpost.threads.conversation import Conversation
from threadpost.threads.deliveries import Delivery
from threadpost.threads.ledger import Ledger
from threadpost.threads.messages import Message
from threadpost.threads.store import store


class Content(NamedTuple):
    body: str
    body_html: str | None = None
    """Sanitized."""
    files: Sequence[File] = ()


class Written(NamedTuple):
    row: dict[str, Any]
    files: Sequence[File]
    deliveries: list[Delivery]


def write(
    ledger: Ledger,
    conversation: Conversation,
    author: Person | None,
    content: Content | None,
    change: Change = NO_CHANGE,
) -> Written:
    """With no content it is a notice, and with no author it is from `mailer-daemon`."""
    own = ledger.tx.settings.domain
    sent_at, key = stamp(ledger.tx.now, conversation.roster.greatest, own)
    message = Message(key, sent_at, daemon_of(own), change=change, notice=content is None)
    if author is not None:
        view = ledger.views[conversation.id].get(author.id)
        message.sender = view.address if view else author.address
        message.sender_name, message.author_id = author.name, author.id
    if content is not None:
        message.body, message.body_html, message.files = content
    store(ledger, conversation, message)
    row = ledger.new_messages[-1]
    return Written(row, message.files, ledger.dispatch.send(conversation, row))


def count_sends(tx: Transaction, authors: Iterable[Person]) -> None:
    most = tx.settings.send_rate_per_day
    spend(tx, [Limit(f"send {author.id}", most, DAY, "messages in a day") for author in authors])
