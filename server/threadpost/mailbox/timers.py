"""Jobs that only wait for a time that a person chose."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement

from threadpost.accounts.mandates import TIMERS
from threadpost.accounts.people import Person
from threadpost.core.clock import DAY, from_datetime
from threadpost.core.errors import invalid
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, enqueue
from threadpost.outbox.tables import jobs

_MOST_YEARS_AHEAD = 5


def chosen_moment(tx: Transaction, time: datetime, field: str) -> int:
    """A time that has passed means now, since a request can be slow and a clock wrong."""
    moment = from_datetime(time)
    if moment > tx.now + _MOST_YEARS_AHEAD * 366 * DAY:
        raise invalid(field, f"is more than {_MOST_YEARS_AHEAD} years ahead")
    return max(moment, tx.now)


def set_timer(tx: Transaction, kind: str, person: Person, due_at: int, **payload: Any) -> int:
    job = Job(kind, TIMERS, payload | {"account": person.id}, address=person.address, due_at=due_at)
    enqueue(tx, [job])
    return job.id


def cancel_timer(tx: Transaction, timer_id: int | None) -> None:
    if timer_id is not None:
        _cancel(tx, jobs.c.id == timer_id)


def cancel_timers_of(tx: Transaction, person: Person) -> None:
    _cancel(tx, (jobs.c.lane == TIMERS) & (jobs.c.address == person.address))


def _cancel(tx: Transaction, which: ColumnElement[bool]) -> None:
    """The row stays, because a worker that holds it will yet record its attempt."""
    waiting = jobs.update().where(which, jobs.c.finished_at.is_(None))
    tx.execute(waiting.values(finished_at=tx.now, lease=None, leased_until=0))
