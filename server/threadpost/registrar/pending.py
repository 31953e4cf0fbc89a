"""What a peer Registrar may know of the mail that waits here (8.4)."""

from typing import Any

from sqlalchemy import func, select

from threadpost.core.clock import rfc3339
from threadpost.core.transaction import Transaction
from threadpost.protocol.answers import refusal
from threadpost.registrar.mailboxes import find_waiting
from threadpost.registrar.opt_out import check_not_opted_out
from threadpost.threads.tables import messages, views

_SPAN = (
    select(func.count(), func.min(messages.c.sent_at), func.max(messages.c.sent_at))
    .join_from(views, messages, views.c.thread_id == messages.c.thread_id)
    .where(~messages.c.notice)
)


def list_pending(tx: Transaction, email_hash: str) -> list[dict[str, Any]]:
    """An empty mailbox is listed too: its first message is on its way."""
    check_not_opted_out(tx, [email_hash])
    mailbox = find_waiting(tx, email_hash, lock=False)
    if mailbox is None:
        raise refusal("not_found", "No mail is waiting for that address.")
    [(count, oldest, newest)] = tx.all(_SPAN.where(views.c.account_id == mailbox.account_id))
    return [
        {
            "record_id": mailbox.record_id,
            "message_count": count,
            "oldest_sent_at": rfc3339(oldest or tx.now),
            "newest_sent_at": rfc3339(newest or tx.now),
            "summary": [],
            "canonical": mailbox.address,
        }
    ]
