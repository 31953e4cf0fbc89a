"""The few figures that say whether a Domain is well. `/metrics` and `doctor` both show them."""

from typing import NamedTuple

from sqlalchemy import case, func, select

from threadpost.admin.tables import milestones
from threadpost.core.clock import SECOND, real_now
from threadpost.core.transaction import Transaction
from threadpost.outbox.tables import jobs, pauses

HEARTBEAT = "worker"
BACKUP = "backup"
HEARTBEAT_SECONDS = 30

_state = case((jobs.c.owed, "owed"), (jobs.c.failing_since.is_(None), "queued"), else_="delayed")
_unfinished = jobs.c.finished_at.is_(None)
_states = select(_state.label("state")).where(_unfinished).subquery().c.state
_JOBS = select(_states, func.count()).group_by(_states)
_OLDEST_DELIVERY = select(func.min(jobs.c.created_at)).where(
    _unfinished, ~jobs.c.owed, jobs.c.envelope_id.is_not(None)
)


class Vitals(NamedTuple):
    """Ages are in seconds, and infinite for what has never happened."""

    heartbeat_age: float
    backup_age: float
    oldest_delivery_age: float
    jobs: dict[str, int]
    paused_lanes: int


def mark(tx: Transaction, milestone: str) -> None:
    tx.put(milestones, [{"name": milestone, "at": real_now()}])


def read_vitals(tx: Transaction) -> Vitals:
    ages = {name: max(0, real_now() - at) / SECOND for name, at in tx.all(select(milestones))}
    return Vitals(
        heartbeat_age=ages.get(HEARTBEAT, float("inf")),
        backup_age=ages.get(BACKUP, float("inf")),
        oldest_delivery_age=(tx.now - (tx.scalar(_OLDEST_DELIVERY) or tx.now)) / SECOND,
        jobs={"queued": 0, "delayed": 0, "owed": 0} | {row[0]: row[1] for row in tx.all(_JOBS)},
        paused_lanes=tx.scalar(select(func.count()).where(pauses.c.until > tx.now)),
    )
