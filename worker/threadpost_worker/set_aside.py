"""After a turn has failed: finding the job at fault, so that it holds up no other.

A turn is one transaction for many jobs. If one of them raises whenever it is packed or settled,
every turn of its lane fails. So each is tried under a savepoint of its own, and one that raises
backs off alone. It stays in the queue, and goes out once the fault is mended.
"""

from collections.abc import Sequence

import structlog
from msgspec.structs import replace

from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction
from threadpost.outbox import leases, results
from threadpost.outbox.intervene import DROPPED_LANE
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.outbox.pauses import Pause, find_pause
from threadpost.protocol.envelope import MAX_BATCH
from threadpost_worker.conclude import conclude
from threadpost_worker.job_kind import JobKinds
from threadpost_worker.retry import delay_after

log = structlog.get_logger()


def internal_error(error: Exception) -> Outcome:
    return Outcome(Verdict.RETRY, "internal_error", type(error).__name__)


def set_aside_faulty(
    tx: Transaction, kinds: JobKinds, lane: str, lease: int, reports: Sequence[Report]
) -> None:
    """Concludes the reports, and leaves due only such jobs as the next turn can pack."""
    pause = find_pause(tx, lane)
    for report in sorted(reports, key=_pauses_last):
        _conclude_alone(tx, kinds, lease, report, pause)
    next_jobs = leases.due_jobs(tx, lane, MAX_BATCH) + leases.probe_job(tx, lane)
    for job in {job.id: job for job in next_jobs}.values():
        if fault := _try_packing(tx, kinds, job):
            own_lease = new_row_id()
            leases.take(tx, [job], own_lease)
            _conclude_alone(tx, kinds, own_lease, Report(job, fault), None)


def _pauses_last(report: Report) -> tuple[bool, bool]:
    """Each report starts from the same pause, so the last one decides what becomes of it."""
    return report.outcome.stops_lane, report.outcome.verdict is Verdict.SLOW_DOWN


def _try_packing(tx: Transaction, kinds: JobKinds, job: Job) -> Outcome | None:
    savepoint = tx.connection.begin_nested()
    try:
        if (pack := kinds[job.kind].pack) and job.lane != DROPPED_LANE:
            pack(tx, [replace(job, payload=dict(job.payload))])
    except Exception as error:
        log.exception("pack_failed", kind=job.kind, job=job.id)
        return internal_error(error)
    finally:
        savepoint.rollback()
    return None


def _conclude_alone(
    tx: Transaction, kinds: JobKinds, lease: int, report: Report, pause: Pause | None
) -> None:
    job = report.job
    try:
        with tx.connection.begin_nested():
            conclude(tx, kinds, job.lane, lease, [report], pause)
    except Exception as error:
        log.exception("settle_failed", kind=job.kind, job=job.id)
        if leases.still_held(tx, [job.id], lease):
            _back_off(tx, job, internal_error(error))


def _back_off(tx: Transaction, job: Job, fault: Outcome) -> None:
    """Without telling the job's feature, since that is what fails."""
    job = replace(job, failures=job.failures + 1, failing_since=job.failing_since or tx.now)
    report = Report(replace(job, due_at=tx.now + delay_after(job.failures)), fault)
    results.record_attempts(tx, [report])
    results.postpone(tx, [report])
