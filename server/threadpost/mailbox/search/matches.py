"""From a query to SQL. What is made of words goes to the index, and the rest to the tables."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    Text,
    and_,
    bindparam,
    literal,
    literal_column,
    not_,
    or_,
    select,
    true,
)

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Statement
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


def prepare_matches(
    words: Words, reader: str, parts: Sequence[Query], *, is_later_page: bool
) -> tuple[Statement, str]:
    """A statement for the newest entries that match every part, and its value for `expression`.

    It also takes `account_id`, `most`, `before`, and on a later page `shown_from`.
    """
    worded = tuple(part for part in parts if _is_worded(part))
    others = tuple(part for part in parts if not _is_worded(part))
    expression = words.express(reader, worded)
    if words.is_exact and not any(map(has_words, others)):
        return _prepare(words, others, is_later_page), expression
    return _select(words, reader, worded, others, is_later_page), expression


@lru_cache(maxsize=32)
def _prepare(words: Words, others: tuple[Query, ...], is_later_page: bool) -> Prepared:
    """Building a statement takes longer than most searches, and most differ only in their words."""
    return Prepared(_select(words, "", (), others, is_later_page))


def _select(
    words: Words, reader: str, worded: Sequence[Query], others: Sequence[Query], is_later_page: bool
) -> Select[*tuple[Any, ...]]:
    matches = words.join(_VISIBLE).where(words.match(bindparam("expression", type_=Text), worded))
    matches = matches.where(*(_condition(words, reader, part, words.id) for part in others))
    return _newest_first(matches, words.id, is_later_page)


@lru_cache(maxsize=32)
def prepare_among(words: Words, parts: tuple[Query, ...], is_later_page: bool) -> Prepared:
    """The same without words. It takes `threads` and `reader`, and no `expression`."""
    # The sum keeps the planner from walking every entry for the sake of their order.
    entry_id = entries.c.id + literal_column("0")
    is_marked = (entries.c.marks + " ").contains(bindparam("reader", type_=Text) + " ")
    matches = _VISIBLE.where(among(views.c.thread_id, "threads"), is_marked)
    matches = matches.where(*(_condition(words, "", part, entry_id) for part in parts))
    return Prepared(_newest_first(matches, entry_id, is_later_page))


def _newest_first(
    matches: Select[*tuple[Any, ...]], entry_id: ColumnElement[int], is_later_page: bool
) -> Select[*tuple[Any, ...]]:
    if is_later_page:
        shown = matches.with_only_columns(entries.c.thread_id)
        shown = shown.where(entry_id >= bindparam("shown_from")).correlate(None)
        matches = matches.where(entries.c.thread_id.not_in(shown))
    older = matches.where(entry_id < bindparam("before"))
    return older.order_by(entry_id.desc()).limit(bindparam("most"))


def names_a_folder(query: Query) -> bool:
    match query:
        case AllOf(parts) | AnyOf(parts):
            return any(map(names_a_folder, parts))
    return isinstance(query, Filed) and query.operator == "in"


def _terms(query: Query) -> list[Query]:
    match query:
        case Not(part):
            return _terms(part)
        case AllOf(parts) | AnyOf(parts):
            return [term for part in parts for term in _terms(part)]
    return [query]


def _is_worded(query: Query) -> bool:
    return all(isinstance(term, Phrase) for term in _terms(query))


def has_words(query: Query) -> bool:
    return any(isinstance(term, Phrase) for term in _terms(query))


def _condition(
    words: Words, reader: str, query: Query, entry_id: ColumnElement[int]
) -> ColumnElement[bool]:
    match query:
        case Before(moment):
            return entry_id < first_id_at(moment)
        case Filed():
            return _is_filed(query)
        case Not(part):
            return not_(_condition(words, reader, part, entry_id))
        case AllOf(parts) | AnyOf(parts) if not _is_worded(query):
            combine = and_ if isinstance(query, AllOf) else or_
            return combine(*(_condition(words, reader, part, entry_id) for part in parts))
    is_match = words.match(literal(words.express(reader, [query])), [query])
    return entries.c.id.in_(select(words.id).where(is_match).correlate(None))


def _is_filed(filed: Filed) -> ColumnElement[bool]:
    match filed:
        case Filed("is", state):
            return views.c[state]
        case Filed("label", name):
            return has_label(name)
        case Filed(_, "anywhere"):
            return true()
    return is_in(filed.value)
