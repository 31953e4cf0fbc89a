"""Shelves: the lists that a thread is on beside its folder. Starred, snoozed, and each label.

The table repeats what the views say, in the order of a listing, so that a shelf pages by key.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, bindparam, select

from threadpost.core.clock import HOUR
from threadpost.core.transaction import Transaction
from threadpost.threads.tables import shelves, views
from threadpost.threads.views import View

STARRED = "starred"
SNOOZED = "snoozed"
AHEAD = "ahead"
"""Threads with a message dated well after their last activity, such as one from a blocked sender.
So in any other, no message is later than `active_at` plus `AHEAD_BY`, which search relies on."""
AHEAD_BY = HOUR

_COLUMNS = shelves.c.keys()
_DELETE = shelves.delete().where(*(column == bindparam(column.name) for column in shelves.c))

Place = tuple[int, str, str, int, int]
"""A row of `shelves`."""


def label_shelf(name: str) -> str:
    """Names that differ only in case are one label."""
    return f"label:{name.casefold()}"


def shelves_of(view: View) -> list[str]:
    marks = [STARRED] * view.starred + [SNOOZED] * (view.snoozed_until is not None)
    return [*marks, *map(label_shelf, view.labels)] if view.labels else marks


def has_label(name: str) -> ColumnElement[bool]:
    """A condition on a row of `views`."""
    place = shelves.alias()
    same = (place.c[key] == views.c[key] for key in _COLUMNS if key != "shelf")
    # No EXISTS, which PostgreSQL may turn into a join that reads the whole shelf for each view.
    found = select(place.c.thread_id).where(place.c.shelf == label_shelf(name), *same)
    return found.correlate(views).scalar_subquery().is_not(None)


def places_of(some: Iterable[View]) -> set[Place]:
    return {
        (view.account_id, shelf, view.folder, view.active_at, view.thread_id)
        for view in some
        for shelf in shelves_of(view) + [AHEAD] * (view.dated > view.active_at + AHEAD_BY)
    }


def reshelve(tx: Transaction, added: Iterable[View], removed: Iterable[View]) -> None:
    new, old = places_of(added), places_of(removed)
    tx.execute_each(_DELETE, _rows(old - new))
    tx.insert(shelves, _rows(new - old))


def _rows(places: set[Place]) -> list[dict[str, Any]]:
    return [dict(zip(_COLUMNS, place, strict=True)) for place in places]
