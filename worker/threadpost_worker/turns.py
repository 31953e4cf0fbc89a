"""A lane's turn at the database: conclude the last attempts and take the next, in one commit."""

from collections.abc import Sequence
from dataclasses import dataclass

from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction
from threadpost.outbox import leases
from threadpost.outbox.intervene import DROPPED_LANE
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Report
from threadpost.outbox.pauses import Pause, find_pause, set_pause
from threadpost.peers.parcels import Parcel
from threadpost.protocol.envelope import MAX_BATCH
from threadpost_worker.conclude import conclude
from threadpost_worker.job_kind import JobKinds


@dataclass(frozen=True, slots=True)
class Turn:
    lease: int = 0
    parcels: Sequence[Parcel] = ()
    errands: Sequence[Job] = ()
    """The jobs that carry no envelope."""
    next_chance: int | None = None
    """When it took nothing: the time to look again, or None if the lane is empty."""

    @property
    def jobs(self) -> list[Job]:
        return [*(parcel.job for parcel in self.parcels), *self.errands]


def take_turn(
    tx: Transaction, kinds: JobKinds, lane: str, last: Turn, reports: Sequence[Report]
) -> Turn:
    pause = find_pause(tx, lane)
    if reports:
        pause = conclude(tx, kinds, lane, last.lease, reports, pause)
    jobs = _probe(tx, lane, pause) if pause else leases.due_jobs(tx, lane, MAX_BATCH)
    if jobs:
        return _take(tx, kinds, lane, jobs)
    if pause and pause.until > tx.now:  # without reading a queue that may be very long
        return Turn(next_chance=pause.until)
    return Turn(next_chance=leases.next_chance(tx, lane))


def _probe(tx: Transaction, lane: str, pause: Pause) -> list[Job]:
    is_over = pause.until <= tx.now
    candidates = leases.probe_job(tx, lane) if is_over or pause.doubted else []
    if jobs := [job for job in candidates if is_over or not job.failures]:
        doubted = pause.doubted and jobs[0].failures > 0
        # Keeps other workers from probing too.
        set_pause(tx, lane, Pause(tx.now + leases.LEASE, pause.failures, False, doubted))
    return jobs


def _take(tx: Transaction, kinds: JobKinds, lane: str, jobs: list[Job]) -> Turn:
    parcels: list[Parcel] = []
    errands: list[Job] = []
    for name in {job.kind for job in jobs}:
        some, pack = [job for job in jobs if job.kind == name], kinds[name].pack
        if pack and lane != DROPPED_LANE:
            parcels += pack(tx, some)
        else:
            errands += some
    lease = new_row_id()
    leases.take(tx, jobs, lease)
    parcels.sort(key=lambda parcel: parcel.job.id)
    return Turn(lease, parcels, sorted(errands, key=lambda job: job.id))
