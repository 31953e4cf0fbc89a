"""What a search says about how threads are filed. The index knows nothing of that."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, not_, or_, true

from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Transaction
from threadpost.mailbox.listing import folders_behind, is_in, read_page, select_list
from threadpost.mailbox.search.query import AllOf, AnyOf, Filed, Not, Query
from threadpost.threads.conversation import FACES, MAIL
from threadpost.threads.gate import SELECT_SEATS, Seat
from threadpost.threads.shelves import SNOOZED, STARRED, has_label, label_shelf
from threadpost.threads.tables import views
from threadpost.threads.views import SENT

_Views = Select[*tuple[Any, ...]]


def list_filed(
    tx: Transaction, account_id: int, parts: Sequence[Query], limit: int, cursor: str | None
) -> tuple[list[Seat], str | None]:
    """A search that says nothing else is a list."""
    queries, shelf = select_filed(SELECT_SEATS, MAIL, parts)
    return read_page(tx, queries, account_id, shelf, limit, cursor)


def select_filed(
    query: _Views, kind: str, parts: Sequence[Query]
) -> tuple[list[Prepared], str | None]:
    """For `read_lists`: the folders that the parts leave, and a shelf if they name one."""
    shelf, every = next(filter(None, map(_shelf_of, parts)), None), FACES[kind].folders
    listed = (*every, SENT) if kind == MAIL else every
    named = next((folder for folder in listed if Filed("in", folder) in parts), None)
    folders = folders_behind(named, bool(shelf)) if named else every
    allowed = (folder for folder in folders if Not(Filed("in", folder)) not in parts)
    return [_prepare(query, folder, bool(shelf), tuple(parts)) for folder in allowed], shelf


@lru_cache(maxsize=64)
def _prepare(query: _Views, folder: str, on_shelf: bool, parts: tuple[Query, ...]) -> Prepared:
    return select_list(query.where(*map(is_filed, parts)), folder, on_shelf)


def _shelf_of(part: Query) -> str | None:
    match part:
        case Filed("label", name):
            return label_shelf(name)
        case Filed(_, shelf) if shelf in (STARRED, SNOOZED):
            return shelf
    return None


def is_filed(query: Query) -> ColumnElement[bool]:
    """A condition on a row of `views`."""
    match query:
        case Filed("is", state):
            return views.c[state]
        case Filed("label", name):
            return has_label(name)
        case Filed(_, folder):
            return true() if folder == "anywhere" else is_in(folder)
        case Not(part):
            return not_(is_filed(part))
        case AllOf(parts):
            return and_(*map(is_filed, parts))
        case AnyOf(parts):
            return or_(*map(is_filed, parts))
    raise TypeError(query)
