"""What an operator can do to the queue."""

from sqlalchemy import select

from threadpost.core.errors import not_found
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import wake_lane
from threadpost.outbox.pauses import end_pause
from threadpost.outbox.tables import jobs

DROPPED_LANE = "dropped"
"""The worker fails whatever it finds here, so that each job's feature can tell its author."""


def retry_now(tx: Transaction, job_id: int | None = None, peer: str | None = None) -> int:
    """Make failing jobs due, all of them by default, and return how many there were."""
    chosen = jobs.c.finished_at.is_(None) & jobs.c.failing_since.is_not(None)
    if job_id is not None:
        chosen &= jobs.c.id == job_id
    if peer is not None:
        chosen &= jobs.c.peer == peer
    for lane in tx.execute(select(jobs.c.lane).where(chosen).distinct()).scalars().all():
        end_pause(tx, lane)
    return tx.execute(jobs.update().where(chosen).values(due_at=0)).rowcount


def drop(tx: Transaction, job_id: int) -> None:
    unfinished = jobs.update().where(jobs.c.id == job_id, jobs.c.finished_at.is_(None))
    moved = unfinished.values(lane=DROPPED_LANE, due_at=0, lease=None, leased_until=0)
    if not tx.execute(moved).rowcount:
        raise not_found("job in the queue")
    wake_lane(tx, DROPPED_LANE)
