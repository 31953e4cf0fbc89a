"""Listing threads, latest activity first."""

from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, tuple_

from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.transaction import Transaction
from threadpost.threads.gate import SELECT_SEATS, Seat
from threadpost.threads.schemas import Thread
from threadpost.threads.show import show_thread
from threadpost.threads.tables import views
from threadpost.threads.views import SENT

_THE_START = (1 << 62, 0)


@cache
def _query(folder: str) -> Select[*tuple[Any, ...]]:
    key = (views.c.active_at, views.c.thread_id)
    before = tuple_(*(bindparam(f"before_{part.name}", type_=part.type) for part in key))
    return (
        SELECT_SEATS.where(views.c.account_id == bindparam("account_id"), tuple_(*key) < before)
        .where(views.c.in_sent if folder == SENT else views.c.folder == folder)
        .order_by(*(part.desc() for part in key))
        .limit(bindparam("most"))
    )


def list_folder(
    tx: Transaction, account_id: int, folder: str, limit: int, cursor: str | None
) -> Page[Thread]:
    active_at, thread_id = read_cursor(cursor, int, int) if cursor else _THE_START
    before = {"before_active_at": active_at, "before_thread_id": thread_id}
    rows = tx.all(_query(folder), account_id=account_id, most=limit + 1, **before)
    page, next_cursor = cut_page(rows, limit, lambda row: (row.active_at, row.thread_id))
    return Page[Thread](items=[show_thread(Seat.of(row)) for row in page], next_cursor=next_cursor)
