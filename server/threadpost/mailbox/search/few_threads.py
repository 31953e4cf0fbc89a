"""A search without words gains nothing from the index, so it starts at a small folder or shelf."""

from collections.abc import Sequence

from sqlalchemy import Select, select

from threadpost.core.transaction import Transaction
from threadpost.mailbox.listing import is_in
from threadpost.mailbox.search.matches import has_words
from threadpost.mailbox.search.query import Filed, Query
from threadpost.threads.shelves import SNOOZED, STARRED, label_shelf
from threadpost.threads.tables import shelves, views

_FEW = 1000


def find_few_threads(tx: Transaction, account_id: int, parts: Sequence[Query]) -> list[int] | None:
    """Some threads that hold every match, or None if the search names no such few."""
    if any(map(has_words, parts)):
        return None
    for part in parts:
        if (query := _threads_in(account_id, part)) is not None:
            ids = list(tx.execute(query.limit(_FEW + 1)).scalars())
            if len(ids) <= _FEW:
                return ids
    return None


def _threads_in(account_id: int, part: Query) -> Select[int] | None:
    shelved = select(shelves.c.thread_id).where(shelves.c.account_id == account_id)
    match part:
        case Filed("label", name):
            return shelved.where(shelves.c.shelf == label_shelf(name))
        case Filed(_, shelf) if shelf in (STARRED, SNOOZED):
            return shelved.where(shelves.c.shelf == shelf)
        case Filed("in", folder) if folder != "anywhere":
            return select(views.c.thread_id).where(views.c.account_id == account_id, is_in(folder))
    return None
