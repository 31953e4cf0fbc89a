"""The outbox, as an operator sees it."""

from dataclasses import dataclass
from operator import attrgetter

from sqlalchemy import select

from threadpost.admin.schemas import Attempt, JobState, QueuedJob
from threadpost.core.clock import rfc3339
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.outbox.tables import attempts, jobs, pauses

_ATTEMPTS = select(attempts).where(among(attempts.c.job_id, "ids")).order_by(attempts.c.id)


@dataclass(frozen=True)
class JobFilter:
    finished_too: bool = False
    address: str | None = None
    peer: str | None = None


def list_jobs(tx: Transaction, which: JobFilter, limit: int, cursor: str | None) -> Page[QueuedJob]:
    """Oldest first. Finished jobs are listed only if they carried an envelope."""
    query = select(jobs, pauses.c.until).outerjoin(pauses, pauses.c.lane == jobs.c.lane)
    if which.finished_too:
        query = query.where(jobs.c.envelope_id.is_not(None))
    if which.address is not None:
        query = query.where(jobs.c.address == which.address)
    if which.peer is not None:
        query = query.where(jobs.c.peer == which.peer)
    if cursor is not None:
        query = query.where(jobs.c.id > read_cursor(cursor, int)[0])
    # Each kind has its own index. The sum keeps the planner from reading every job in order.
    kinds = [query.where(jobs.c.finished_at.is_(None)).order_by(jobs.c.id + 0)]
    if which.finished_too:
        kinds.append(query.where(jobs.c.finished_at.is_not(None)).order_by(jobs.c.id))
    rows = [row for kind in kinds for row in tx.all(kind.limit(limit + 1))]
    page, next_cursor = cut_page(sorted(rows, key=attrgetter("id")), limit, lambda row: (row.id,))
    made: dict[int, list[Row]] = {row.id: [] for row in page}
    for attempt in tx.all(_ATTEMPTS, ids=list(made)):
        made[attempt.job_id].append(attempt)
    return Page(items=[_show(row, made[row.id]) for row in page], next_cursor=next_cursor)


def _state(row: Row) -> JobState:
    if row.finished_at is not None:
        return "failed" if row.error else "done"
    if row.owed:
        return "owed"
    return "queued" if row.failing_since is None else "delayed"


def _show(row: Row, made: list[Row]) -> QueuedJob:
    due_at = max(row.due_at, row.until or 0, row.created_at)
    return QueuedJob(
        id=str(row.id),
        kind=row.kind,
        peer=row.peer,
        address=row.address,
        state=_state(row),
        envelope_id=row.envelope_id,
        thread_id=row.payload.get("thread_id"),
        message_id=row.payload.get("message_id"),
        recipients=row.payload.get("recipients", []),
        history=row.payload.get("history", False),
        notice=row.payload.get("notice", False),
        created_at=rfc3339(row.created_at),
        next_attempt_at=rfc3339(due_at) if row.finished_at is None else None,
        error=row.error,
        attempts=[
            Attempt(at=rfc3339(one.at), status=one.status, error=one.error, detail=one.detail)
            for one in made
        ],
    )
