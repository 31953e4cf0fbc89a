"""Writing down what became of attempts."""

from collections.abc import Mapping, Sequence

from sqlalchemy import case

from threadpost.core.clock import real_now
from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import SELECT_JOBS, Job
from threadpost.outbox.outcomes import Report
from threadpost.outbox.tables import attempts, jobs

_RELEASED = {"lease": None, "leased_until": 0}
_MOST_HELD_UP = 1000  # at each probe, so that a long queue does not hold the writer


def record_attempts(tx: Transaction, reports: Sequence[Report]) -> None:
    rows = [
        {"job_id": job.id, "id": new_row_id(), "at": tx.now}
        | {"status": outcome.status, "error": outcome.error, "detail": outcome.detail}
        for job, outcome in reports
    ]
    tx.insert(attempts, rows)


def finish(tx: Transaction, reports: Sequence[Report]) -> None:
    rows = [
        {"id": job.id, "finished_at": tx.now, "error": outcome.error} | _RELEASED
        for job, outcome in reports
    ]
    tx.update(jobs, rows)


def postpone(tx: Transaction, reports: Sequence[Report]) -> None:
    """Stores each job's `due_at`, `failures` and `failing_since`, and lets go of it."""
    rows = [
        {"id": job.id, "due_at": job.due_at, "error": outcome.error}
        | {"failures": job.failures, "failing_since": job.failing_since}
        | _RELEASED
        for job, outcome in reports
    ]
    tx.update(jobs, rows)


def held_up_jobs(
    tx: Transaction, lane: str, budgets: Mapping[str, int], owed_budget: int
) -> list[Job]:
    """Jobs behind a pause that do not know of it yet, or are past the budget of their kind."""
    budget = case((jobs.c.owed, owed_budget), else_=case(budgets, value=jobs.c.kind))
    too_long = jobs.c.failing_since + budget <= tx.now
    held_up = SELECT_JOBS.where(
        jobs.c.lane == lane,
        jobs.c.finished_at.is_(None),
        jobs.c.leased_until <= real_now(),
        jobs.c.due_at <= tx.now,
        jobs.c.failing_since.is_(None) | too_long,
    )
    held_up = held_up.order_by(jobs.c.id).limit(_MOST_HELD_UP).with_for_update(skip_locked=True)
    return [Job(*row) for row in tx.all(held_up)]
