"""Timers that will act in a person's name, on the word of whoever was signed in as them."""

from sqlalchemy import ColumnElement, select

from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import wake_lane
from threadpost.outbox.tables import jobs

TIMERS = "timers"
"""The lane of the jobs that only wait for a time that a person chose."""
MANDATE = "mandate"
"""In such a job's payload: true while it may act."""


def revoke_mandates(tx: Transaction, *which: ColumnElement[bool]) -> None:
    """They fall due at once, so that their owner is told now. A worker that holds one loses it."""
    waiting = select(jobs.c.id, jobs.c.payload).filter_by(lane=TIMERS, finished_at=None)
    rows = tx.all(waiting.where(*which).order_by(jobs.c.id).with_for_update())
    due = {"due_at": tx.now, "lease": None, "leased_until": 0}
    revoked = [
        {"id": row.id, "payload": row.payload | {MANDATE: False}} | due
        for row in rows
        if row.payload.get(MANDATE)
    ]
    tx.update(jobs, revoked)
    if revoked:
        wake_lane(tx, TIMERS)
