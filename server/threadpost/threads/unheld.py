"""Marking the threads whose content nobody may hold any more, for `mailbox.erase` to look at."""

from collections.abc import Iterable

from sqlalchemy import text

from threadpost.core.clock import DAY
from threadpost.core.transaction import Transaction

INVITATION_GRACE = 35 * DAY
"""History can overtake its invitation, which a peer goes on retrying for about this long (6.4)."""

_MARK = text("""
    INSERT INTO unheld (thread_id, arrival, due_at)
    SELECT id, arrivals, :due_at FROM threads WHERE id = :thread_id
    ON CONFLICT (thread_id, arrival) DO UPDATE SET due_at = :due_at WHERE unheld.due_at > :due_at
""")


def mark_unheld(tx: Transaction, thread_ids: Iterable[int], due_at: int) -> None:
    """For the messages that they have so far. What comes later gets a time of its own."""
    tx.execute_each(_MARK, [{"thread_id": key, "due_at": due_at} for key in sorted(thread_ids)])
