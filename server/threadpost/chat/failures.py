"""A failure is a private notice in the author's copy of the chat, where mail would bounce."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select

from threadpost.chat.folders import SHOWN
from threadpost.chat.schemas import ChatMessage, NotDelivered
from threadpost.chat.tables import chat_failures
from threadpost.core.addresses import daemon_of
from threadpost.core.clock import rfc3339
from threadpost.core.ids import new_row_id
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.outbox.outcomes import Report
from threadpost.threads.bounce import Failure
from threadpost.threads.conversation import Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.schemas import Sender
from threadpost.threads.settle import settle
from threadpost.threads.views import View

_mine = (chat_failures.c.thread_id == bindparam("thread")) & (
    chat_failures.c.account_id == bindparam("owner")
)
_OF_MESSAGES = Prepared(
    select(chat_failures)
    .where(_mine, among(chat_failures.c.message_id, "ids"))
    .order_by(chat_failures.c.id)
)


def settle_chat(tx: Transaction, reports: Sequence[Report]) -> None:
    settle(tx, reports, _leave_notice)


def _leave_notice(ledger: Ledger, chat: Conversation, failure: Failure) -> None:
    tx, payload = ledger.tx, failure.job.payload
    if (view := ledger.views[chat.id].get(payload["author"])) is None:
        return
    row = {
        "id": new_row_id(),
        "thread_id": chat.id,
        "account_id": view.account_id,
        "message_id": payload["message_id"],
        "at": tx.now,
        "addresses": failure.addresses,
        "error": failure.error,
        "body": failure.describe("invitation" if payload["notice"] else "message"),
    }
    tx.insert(chat_failures, [row])
    view.unread, view.folder, view.active_at = True, SHOWN, tx.now
    about = {"arrival": chat.arrivals, "history": False, "notice": True, "notify": True}
    ledger.tell(view.account_id, chat, "chat_message.created", message_id=str(row["id"]), **about)


def find_failures(
    tx: Transaction, view: View, page: Sequence[ChatMessage]
) -> dict[str, list[ChatMessage]]:
    """The notices that follow each message of a page, by its id."""
    by_id = {message.id: message for message in page}
    found: dict[str, list[ChatMessage]] = {}
    for row in tx.all(_OF_MESSAGES, thread=view.thread_id, owner=view.account_id, ids=list(by_id)):
        found.setdefault(row.message_id, []).append(_show(tx, row, by_id[row.message_id]))
    return found


def forget_failures(tx: Transaction, view: View) -> None:
    tx.execute(chat_failures.delete().where(_mine), thread=view.thread_id, owner=view.account_id)


def _show(tx: Transaction, row: Row, failed: ChatMessage) -> ChatMessage:
    return ChatMessage(
        id=str(row.id),
        thread_id=failed.thread_id,
        kind="notice",
        sender=Sender(address=daemon_of(tx.settings.domain), name=""),
        body=row.body,
        body_html=None,
        sent_at=rfc3339(row.at),
        arrival=failed.arrival,
        unread=False,
        change=None,
        attachments=[],
        delivery=[],
        failure=NotDelivered(message_id=failed.id, addresses=row.addresses, error=row.error),
    )
