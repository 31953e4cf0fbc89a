"""Acting on the outcomes of attempts: finish, back off, pause, or give up and owe (6.4)."""

from collections.abc import Sequence

from msgspec.structs import replace

from threadpost.core.ids import new_row_id, new_uuid
from threadpost.core.transaction import Transaction
from threadpost.outbox import results
from threadpost.outbox.jobs import Job, enqueue
from threadpost.outbox.leases import still_held
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.outbox.pauses import Pause, end_pause, set_pause
from threadpost_worker.job_kind import JobKinds
from threadpost_worker.retry import OWED_FOR, delay_after, wait_on_request


def conclude(
    tx: Transaction,
    kinds: JobKinds,
    lane: str,
    lease: int,
    reports: Sequence[Report],
    pause: Pause | None,
) -> Pause | None:
    """Returns the lane's pause from now on. Without the lease, only the attempt is recorded."""
    results.record_attempts(tx, reports)
    held = still_held(tx, [job.id for job, _ in reports], lease)
    reports = [report for report in reports if report.job.id in held]
    if not reports:
        return pause
    outcomes = {outcome.verdict: outcome for _, outcome in reports}
    stop = outcomes.get(Verdict.SLOW_DOWN) or outcomes.get(Verdict.LANE_DOWN)
    if stop is not None:
        pause = _lengthen(tx, pause, stop)
        set_pause(tx, lane, pause)
    elif pause is not None and not pause.rate_limited:
        pause = None
        end_pause(tx, lane)
    _store(tx, kinds, [_count_failure(tx, report) for report in reports])
    if stop is not None:
        budgets = {name: kind.budget for name, kind in kinds.items()}
        held_up = results.held_up_jobs(tx, lane, budgets, OWED_FOR)
        _store(tx, kinds, [Report(job, stop) for job in held_up])
    return pause


def _lengthen(tx: Transaction, pause: Pause | None, stop: Outcome) -> Pause:
    failures = pause.failures + 1 if pause else 1
    if stop.verdict is Verdict.SLOW_DOWN:
        return Pause(tx.now + wait_on_request(stop.retry_after, failures), failures, True)
    if pause and pause.rate_limited:
        return pause
    doubted = pause.doubted if pause else stop.status is not None
    return Pause(tx.now + delay_after(failures), failures, False, doubted)


def _count_failure(tx: Transaction, report: Report) -> Report:
    job, outcome = report
    if outcome.is_final:
        return report
    backs_off = outcome.verdict is Verdict.RETRY
    due_at = tx.now + delay_after(job.failures + 1) if backs_off else job.due_at
    return Report(replace(job, failures=job.failures + 1, due_at=due_at), outcome)


def _store(tx: Transaction, kinds: JobKinds, reports: Sequence[Report]) -> None:
    finished, waiting, news = [], [], []
    for job, outcome in reports:
        if not outcome.is_final and _is_past_budget(tx, kinds, job):
            outcome = Outcome(Verdict.FAILED, "timed_out", outcome.detail, outcome.status)
            if kinds[job.kind].pack and not job.owed:
                enqueue(tx, [_owed_in_place_of(tx, job)])
        if outcome.is_final or job.failing_since is None:
            news.append(Report(job, outcome))
        if outcome.is_final:
            finished.append(Report(job, outcome))
        else:
            waiting.append(Report(replace(job, failing_since=job.failing_since or tx.now), outcome))
    results.finish(tx, finished)
    results.postpone(tx, waiting)
    for name in sorted({job.kind for job, _ in news}):
        if settle := kinds[name].settle:
            settle(tx, [report for report in news if report.job.kind == name])


def _is_past_budget(tx: Transaction, kinds: JobKinds, job: Job) -> bool:
    budget = OWED_FOR if job.owed else kinds[job.kind].budget
    return job.failing_since is not None and tx.now >= job.failing_since + budget


def _owed_in_place_of(tx: Transaction, job: Job) -> Job:
    fresh = replace(job, id=new_row_id(), envelope_id=new_uuid(tx.now))
    return replace(fresh, owed=True, failing_since=tx.now)
