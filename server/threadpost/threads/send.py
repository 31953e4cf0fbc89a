"""Starting a thread, and replying on one."""

from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from threadpost.accounts.people import Person
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.protocol.roster import NO_CHANGE, Change
from threadpost.threads import schemas
from threadpost.threads.compose import check_fits, check_invitees, gather_files
from threadpost.threads.conversation import MAIL, Conversation
from threadpost.threads.gate import MAILBOX_KINDS, check_may_write, normal_id, take_seat
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.messages import stored_size
from threadpost.threads.quota import Quota
from threadpost.threads.show import show_written
from threadpost.threads.write import Content, count_sends, write


class Send(Struct, frozen=True):
    author: Person
    content: Content
    attachments: Sequence[str] = ()
    """Ids of files to add to the content, if the author may."""
    thread_id: str | None = None
    """None starts a thread, with `to` and `subject`."""
    to: Sequence[str] = ()
    subject: str = ""
    kinds: Collection[str] = MAILBOX_KINDS
    frees: int = 0
    """The storage that sending gives back, as a draft does."""


Find = Callable[[Ledger, Send], tuple[Conversation, Change]]
"""Gives the conversation that a send is for, and the change that its message carries."""


def send_all(tx: Transaction, sends: list[Send], find: Find | None = None) -> list[schemas.Message]:
    """The message and its deliveries are one commit, and no peer is waited for (3)."""
    count_sends(tx, (send.author for send in sends))
    quota = Quota(tx, (send.author.id for send in sends))
    with open_ledger(tx) as ledger:
        ledger.open(normal_id(send.thread_id) for send in sends if send.thread_id is not None)
        authors = [send.author.address for send in sends]
        ledger.expect(authors, [*authors, *(address for send in sends for address in send.to)])
        return [_send(ledger, quota, send, find or _find_thread) for send in sends]


def send_one(tx: Transaction, send: Send) -> schemas.Message:
    return send_all(tx, [send])[0]


def _send(ledger: Ledger, quota: Quota, send: Send, find: Find) -> schemas.Message:
    content = send.content
    if send.attachments:
        files = gather_files(ledger.tx, send.author, send.attachments)
        content = content._replace(files=[*content.files, *files])
    check_fits(ledger.tx, content)
    conversation, change = find(ledger, send)
    quota.spend(send.author.id, stored_size(*content) - send.frees)
    return show_written(conversation, write(ledger, conversation, send.author, content, change))


def _find_thread(ledger: Ledger, send: Send) -> tuple[Conversation, Change]:
    if send.thread_id is not None:
        seat = take_seat(ledger, send.author, send.thread_id, send.kinds)
        check_may_write(seat)
        return seat.conversation, NO_CHANGE
    check_invitees(ledger, [send.author.address], send.to, "to")
    everyone = tuple(dict.fromkeys([send.author.address, *send.to]))
    return ledger.start(new_uuid(ledger.tx.now), MAIL, send.subject), Change(added=everyone)
