"""Timers that will act in a person's name, on the word of whoever was signed in as them."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, select

from threadpost.core.transaction import Row, Transaction
from threadpost.outbox.jobs import wake_lane
from threadpost.outbox.tables import jobs

TIMERS = "timers"
"""The lane of the jobs that only wait for a time that a person chose."""
MANDATE = "mandate"
"""In such a job's payload: the sessions and tokens whose word it acts on. Empty once revoked."""


def join_mandate(tx: Transaction, timer_id: int, session_id: int) -> None:
    """For whoever changes what the timer will do."""
    for job_id, payload in _lock_waiting(tx, jobs.c.id == timer_id):
        if givers := payload[MANDATE]:
            joined = payload | {MANDATE: sorted({*givers, session_id})}
            tx.update(jobs, [{"id": job_id, "payload": joined}])


def revoke_mandates(tx: Transaction, *which: ColumnElement[bool], giver: int | None = None) -> None:
    """They fall due at once, so that their owner is told now. A worker that holds one loses it."""
    due = {"due_at": tx.now, "lease": None, "leased_until": 0}
    revoked = [
        {"id": job_id, "payload": payload | {MANDATE: []}} | due
        for job_id, payload in _lock_waiting(tx, *which)
        if any(giver in (None, one) for one in payload.get(MANDATE, ()))
    ]
    tx.update(jobs, revoked)
    if revoked:
        wake_lane(tx, TIMERS)


def _lock_waiting(tx: Transaction, *which: ColumnElement[bool]) -> Sequence[Row]:
    waiting = select(jobs.c.id, jobs.c.payload).filter_by(lane=TIMERS, finished_at=None)
    return tx.all(waiting.where(*which).order_by(jobs.c.id).with_for_update())
