"""A job, and how to queue one."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field
from msgspec.structs import asdict
from sqlalchemy import select

from threadpost.core.ids import new_row_id, new_uuid
from threadpost.core.transaction import Transaction
from threadpost.outbox.tables import jobs

LANES = "lane"
"""The family of wake-ups that say which lane has new work."""


class Job(Struct):
    kind: str
    """Tells the worker what to do with the payload."""
    lane: str
    """Jobs of one lane run in order and pause together: a peer's DNS name, or a plain word."""
    payload: dict[str, Any]
    peer: str | None = None
    address: str | None = None
    """Whom the job is for, or from, so that an operator can find it."""
    envelope_id: str | None = None
    size: int = 0
    """Roughly the bytes that carrying it out will hold in memory."""
    due_at: int = 0
    owed: bool = False
    """It takes the place of a job whose retry budget ran out (6.4)."""
    failures: int = 0
    failing_since: int | None = None
    id: int = field(default_factory=new_row_id)


SELECT_JOBS = select(*(jobs.c[name] for name in Job.__struct_fields__))
"""Each row of it is the arguments of a Job."""


def envelope_job(
    tx: Transaction, kind: str, peer: str, address: str | None, payload: dict[str, Any], size: int
) -> Job:
    """A job that carries one new envelope to a peer."""
    return Job(kind, peer, payload, peer, address, new_uuid(tx.now), size)


def enqueue(tx: Transaction, new_jobs: Sequence[Job]) -> None:
    common = {"created_at": tx.now, "leased_until": 0}
    tx.insert(jobs, [asdict(job) | common for job in new_jobs])
    for job in new_jobs:
        wake_lane(tx, job.lane)


def lane_topic(lane: str) -> str:
    return f"{LANES}:{lane}"


def wake_lane(tx: Transaction, lane: str) -> None:
    tx.wake(lane_topic(lane))


def busy_lanes(tx: Transaction) -> list[str]:
    unfinished = select(jobs.c.lane).where(jobs.c.finished_at.is_(None)).distinct()
    return list(tx.execute(unfinished).scalars())
