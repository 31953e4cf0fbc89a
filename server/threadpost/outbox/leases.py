"""Leases. A worker holds a job for a short while, and only the latest holder can change it."""

from collections.abc import Sequence

from sqlalchemy import bindparam, case, func, select

from threadpost.core.clock import SECOND, real_now
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.settings import MIB
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import SELECT_JOBS, Job, wake_lane
from threadpost.outbox.tables import jobs

LEASE = 15 * SECOND
_MOST_BYTES_AT_ONCE = 4 * MIB

_in_lane = (jobs.c.lane == bindparam("lane")) & jobs.c.finished_at.is_(None)
_is_free = jobs.c.leased_until <= bindparam("real_now")
_DUE = (
    SELECT_JOBS.where(_in_lane, _is_free, jobs.c.due_at <= bindparam("now"))
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True)
)
_OLDEST_DUE = Prepared(_DUE.order_by(jobs.c.id))
_LEAST_TRIED_DUE = _DUE.order_by(jobs.c.failures, jobs.c.id)
_lapses_at = jobs.c.leased_until - bindparam("real_now") + bindparam("now")
_NEXT_CHANCE = Prepared(
    select(func.min(case((_is_free, jobs.c.due_at), else_=_lapses_at))).where(_in_lane)
)
_is_held = among(jobs.c.id, "ids") & (jobs.c.lease == bindparam("holder"))
_HELD = Prepared(select(jobs.c.id).where(_is_held).with_for_update())
_RENEW = jobs.update().where(_is_held)


def due_jobs(tx: Transaction, lane: str, most: int) -> list[Job]:
    """The oldest jobs that are due and that nobody holds, as many as fit in memory together."""
    taken: list[Job] = []
    size = 0
    for row in tx.all(_OLDEST_DUE, lane=lane, most=most, now=tx.now, real_now=real_now()):
        size += row.size
        if taken and size > _MOST_BYTES_AT_ONCE:
            break
        taken.append(Job(*row))
    return taken


def probe_job(tx: Transaction, lane: str) -> list[Job]:
    """Jobs take turns to probe a paused lane, or one that hangs its peer would block the rest."""
    rows = tx.all(_LEAST_TRIED_DUE, lane=lane, most=1, now=tx.now, real_now=real_now())
    return [Job(*row) for row in rows]


def next_chance(tx: Transaction, lane: str) -> int | None:
    """When a job of the lane next falls due or loses its lease. None if the lane is empty."""
    moment: int | None = tx.scalar(_NEXT_CHANCE, lane=lane, now=tx.now, real_now=real_now())
    return moment


def take(tx: Transaction, taken: Sequence[Job], lease: int) -> None:
    """Also stores each payload, in which a first attempt fixes what must never change."""
    held = {"lease": lease, "leased_until": real_now() + LEASE}
    tx.update(jobs, [{"id": job.id, "payload": job.payload} | held for job in taken])


def still_held(tx: Transaction, job_ids: list[int], lease: int) -> set[int]:
    return {row.id for row in tx.all(_HELD, ids=job_ids, holder=lease)}


def renew(tx: Transaction, job_ids: list[int], lease: int) -> None:
    tx.execute(_RENEW, ids=job_ids, holder=lease, leased_until=real_now() + LEASE)


def release(tx: Transaction, lane: str, job_ids: list[int], lease: int) -> None:
    tx.execute(_RENEW, ids=job_ids, holder=lease, lease=None, leased_until=0)
    wake_lane(tx, lane)
