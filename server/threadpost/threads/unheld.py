"""Marking the threads whose content nobody may hold any more, for `mailbox.erase` to look at."""

from collections.abc import Mapping

from sqlalchemy import text

from threadpost.core.clock import DAY
from threadpost.core.transaction import Transaction

INVITATION_GRACE = 35 * DAY
"""History can overtake its invitation, which a peer goes on retrying for about this long (6.4)."""

_MARK = text("""
    INSERT INTO unheld (thread_id, arrival, due_at)
    VALUES (:thread_id, :arrival, :due_at)
    ON CONFLICT (thread_id, arrival) DO UPDATE SET due_at = :due_at WHERE unheld.due_at > :due_at
""")


def mark_unheld(tx: Transaction, through: Mapping[int, int], due_at: int) -> None:
    """Each thread's messages up to an arrival. What came later has a time of its own."""
    marks = [{"thread_id": key, "arrival": last, "due_at": due_at} for key, last in through.items()]
    tx.execute_each(_MARK, marks)
