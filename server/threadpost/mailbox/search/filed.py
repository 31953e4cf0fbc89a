"""What a search says about how threads are filed. The index knows nothing of that."""

from collections.abc import Sequence
from functools import lru_cache

from sqlalchemy import ColumnElement, and_, not_, or_, true

from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Transaction
from threadpost.mailbox.listing import is_in, read_page, select_page
from threadpost.mailbox.search.query import AllOf, AnyOf, Filed, Not, Query
from threadpost.threads.gate import Seat
from threadpost.threads.shelves import SNOOZED, STARRED, has_label, label_shelf
from threadpost.threads.tables import views
from threadpost.threads.views import KEPT_FOLDERS, SENT

_FOLDERS = (*KEPT_FOLDERS, "trash", "spam")


def list_filed(
    tx: Transaction, account_id: int, parts: Sequence[Query], limit: int, cursor: str | None
) -> tuple[list[Seat], str | None]:
    """A search that says nothing else is a list. It walks a shelf, or else folders side by side."""
    shelf = next(filter(None, map(shelf_of, parts)), None)
    named = [folder for folder in (SENT, *_FOLDERS) if Filed("in", folder) in parts]
    allowed = [folder for folder in _FOLDERS if Not(Filed("in", folder)) not in parts]
    folders = ["anywhere"] if shelf else named[:1] or allowed
    queries = [_prepare(bool(shelf), (Filed("in", folder), *parts)) for folder in folders]
    return read_page(tx, queries, account_id, shelf, limit, cursor)


@lru_cache(maxsize=32)
def _prepare(on_shelf: bool, parts: tuple[Query, ...]) -> Prepared:
    return select_page(on_shelf, is_filed(AllOf(parts)))


def shelf_of(part: Query) -> str | None:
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
