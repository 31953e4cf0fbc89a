"""A meeting counts towards the quota of its organizer, who alone can make it grow or erase it."""

from sqlalchemy import ColumnElement

from threadpost.core.transaction import Transaction
from threadpost.meetings.tables import seats
from threadpost.threads.counts import add_to_counts

MEETINGS = "meetings"
"""Counted like a folder, by its size alone."""


def charge(tx: Transaction, account_id: int, meeting_id: int, size: int) -> None:
    tx.execute(
        seats.update().where(_is_seat(account_id, meeting_id)).values(size=seats.c.size + size)
    )
    add_to_counts(tx, {(account_id, MEETINGS): (0, 0, size)})


def unseat(tx: Transaction, account_id: int, meeting_id: int) -> None:
    gone = seats.delete().where(_is_seat(account_id, meeting_id)).returning(seats.c.size)
    if size := tx.scalar(gone):
        add_to_counts(tx, {(account_id, MEETINGS): (0, 0, -size)})


def _is_seat(account_id: int, meeting_id: int) -> ColumnElement[bool]:
    return (seats.c.meeting_id == meeting_id) & (seats.c.account_id == account_id)
