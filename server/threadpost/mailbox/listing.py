"""Listing threads, latest activity first."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, bindparam, or_, tuple_

from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Row, Transaction
from threadpost.threads.gate import SELECT_SEATS, Seat
from threadpost.threads.schemas import Thread
from threadpost.threads.shelves import SNOOZED, STARRED, label_shelf
from threadpost.threads.show import show_thread
from threadpost.threads.tables import shelves, views
from threadpost.threads.views import KEPT_FOLDERS, SENT

_THE_START = (1 << 62, 0)
_place = attrgetter("active_at", "thread_id")


def is_in(folder: str | None) -> ColumnElement[bool]:
    """A condition on a row of `views`. None is everything but Trash and Spam."""
    is_kept = or_(*(views.c.folder == kept for kept in KEPT_FOLDERS))
    conditions: dict[str | None, ColumnElement[bool]] = {
        None: is_kept,
        SENT: and_(views.c.in_sent),
        STARRED: is_kept & views.c.starred,
        SNOOZED: views.c.snoozed_until.is_not(None),
    }
    return conditions.get(folder, views.c.folder == folder)


def shelf_for(folder: str | None, label: str | None) -> str | None:
    """The shelf that a listing walks, if it is not a whole folder."""
    if label is not None:
        return label_shelf(label)
    return folder if folder in (STARRED, SNOOZED) else None


def folders_behind(folder: str | None, on_shelf: bool) -> Sequence[str]:
    """Where the threads of a list are filed. Off a shelf, Sent has an index of its own."""
    if folder is None or folder in (STARRED, SNOOZED) or (folder == SENT and on_shelf):
        return KEPT_FOLDERS
    return [folder]


def select_list(query: Select[*tuple[Any, ...]], folder: str, on_shelf: bool) -> Prepared:
    """For `read_lists`: a query of `views`, over one folder or that folder's part of a shelf."""
    index = shelves if on_shelf else views
    if on_shelf:
        # The sums keep the planner from starting at the account's views.
        same_view = (shelves.c[key] + 0 == views.c[key] for key in ("account_id", "thread_id"))
        query = query.join(shelves, and_(*same_view)).where(shelves.c.shelf == bindparam("shelf"))
    query = query.where(shelves.c.folder == folder if on_shelf else is_in(folder))
    key = (index.c.active_at, index.c.thread_id)
    before = tuple_(*(bindparam(f"before_{part.name}", type_=part.type) for part in key))
    return Prepared(
        query.where(index.c.account_id == bindparam("account_id"), tuple_(*key) < before)
        .order_by(*(part.desc() for part in key))
        .limit(bindparam("most"))
    )


@cache
def _queries(folder: str | None, on_shelf: bool) -> list[Prepared]:
    behind = folders_behind(folder, on_shelf)
    is_whole = folder is None or folder in behind
    query = SELECT_SEATS if is_whole else SELECT_SEATS.where(is_in(folder))
    return [select_list(query, one, on_shelf) for one in behind]


def list_folder(
    tx: Transaction,
    account_id: int,
    folder: str | None,
    shelf: str | None,
    limit: int,
    cursor: str | None,
) -> Page[Thread]:
    seats, next_cursor = list_seats(tx, account_id, folder, shelf, limit, cursor)
    return Page[Thread](items=[show_thread(seat) for seat in seats], next_cursor=next_cursor)


def list_seats(
    tx: Transaction,
    account_id: int,
    folder: str | None,
    shelf: str | None,
    limit: int,
    cursor: str | None,
) -> tuple[list[Seat], str | None]:
    return read_page(tx, _queries(folder, bool(shelf)), account_id, shelf, limit, cursor)


def read_page(
    tx: Transaction,
    queries: Sequence[Prepared],
    account_id: int,
    shelf: str | None,
    limit: int,
    cursor: str | None,
) -> tuple[list[Seat], str | None]:
    before = read_cursor(cursor, int, int) if cursor else _THE_START
    rows = read_lists(tx, queries, account_id, shelf, limit + 1, before)
    page, next_cursor = cut_page(rows, limit, _place)
    return [Seat.of(row) for row in page], next_cursor


def read_lists(
    tx: Transaction,
    queries: Sequence[Prepared],
    account_id: int,
    shelf: str | None,
    most: int,
    before: tuple[int, ...] = _THE_START,
) -> list[Row]:
    """The first rows of several lists merged."""
    values = {"before_active_at": before[0], "before_thread_id": before[1], "shelf": shelf}
    values |= {"account_id": account_id, "most": most}
    rows = [row for query in queries for row in tx.all(query, **values)]
    return sorted(rows, key=_place, reverse=True)[:most]
