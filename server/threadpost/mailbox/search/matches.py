"""From a query to SQL. What is made of words goes to the index, and the rest to the tables."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, bindparam, not_, or_, select, true

from threadpost.mailbox.listing import is_in
from threadpost.mailbox.search.ids import first_id_at
from threadpost.mailbox.search.query import AllOf, AnyOf, Before, Filed, Not, Phrase, Query
from threadpost.mailbox.search.tables import entries
from threadpost.mailbox.search.words import Words
from threadpost.threads.shelves import has_label
from threadpost.threads.tables import views

_may_see = views.c.visible_through.is_(None) | (entries.c.arrival <= views.c.visible_through)
_VISIBLE = (
    select(entries.c.id, entries.c.thread_id, entries.c.arrival)
    .join(views, views.c.thread_id == entries.c.thread_id)
    .where(views.c.account_id == bindparam("account_id"), _may_see)
)


def select_matches(
    words: Words, reader: str, parts: Sequence[Query]
) -> tuple[Select[*tuple[Any, ...]], ColumnElement[int]]:
    """The entries that match every part and that `account_id` may see, and their sort key."""
    worded = [part for part in parts if _is_worded(part)]
    query = _VISIBLE.where(*(_condition(words, reader, p) for p in parts if p not in worded))
    return words.join(query).where(words.match(reader, worded)), words.id


def names_a_folder(query: Query) -> bool:
    match query:
        case AllOf(parts) | AnyOf(parts):
            return any(map(names_a_folder, parts))
    return isinstance(query, Filed) and query.operator == "in"


def _is_worded(query: Query) -> bool:
    match query:
        case Not(part):
            return _is_worded(part)
        case AllOf(parts) | AnyOf(parts):
            return all(map(_is_worded, parts))
    return isinstance(query, Phrase)


def _condition(words: Words, reader: str, query: Query) -> ColumnElement[bool]:
    match query:
        case Before(moment):
            return entries.c.id < first_id_at(moment)
        case Filed():
            return _is_filed(query)
        case Not(part):
            return not_(_condition(words, reader, part))
        case AllOf(parts) | AnyOf(parts) if not _is_worded(query):
            combine = and_ if isinstance(query, AllOf) else or_
            return combine(*(_condition(words, reader, part) for part in parts))
    return entries.c.id.in_(select(words.id).where(words.match(reader, [query])).correlate(None))


def _is_filed(filed: Filed) -> ColumnElement[bool]:
    match filed:
        case Filed("is", state):
            return views.c[state]
        case Filed("label", name):
            return has_label(name)
        case Filed(_, "anywhere"):
            return true()
    return is_in(filed.value)
