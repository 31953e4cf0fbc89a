"""A query in PostgreSQL's terms: what narrows the search, and what decides."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, and_, func, literal_column, not_, or_, true

from threadpost.mailbox.search.query import AllOf, AnyOf, Not, Phrase, Query
from threadpost.mailbox.search.tables import FIELDS

UNLISTED = "§unlisted"
"""Stands for words that the index has no room for."""
LONGEST_LEXEME = 500  # characters, of up to four bytes each


def has_prefix(query: Query) -> bool:
    """Among the words that narrow it."""
    return _narrow(query, by_prefix=True) != _narrow(query, by_prefix=False)


def express(reader: str, parts: Sequence[Query], *, by_prefix: bool) -> str:
    needed = _narrow(AllOf(tuple(parts)), by_prefix)
    return f"{reader} & ({needed} | {UNLISTED})" if needed else reader


def _narrow(query: Query, by_prefix: bool) -> str | None:
    """A `tsquery` that every match satisfies, if there is one."""
    match query:
        case Phrase(words, _, is_prefix):
            *whole, last = (word[:LONGEST_LEXEME] for word in words)
            lexemes = [*whole, *([f"{last}:*"] * by_prefix if is_prefix else [last])]
            return f"({' & '.join(lexemes)})" if lexemes else None
        case AllOf(parts) if needed := [*filter(None, (_narrow(one, by_prefix) for one in parts))]:
            return f"({' & '.join(needed)})"
        case AnyOf(parts) if all(choices := [_narrow(part, by_prefix) or "" for part in parts]):
            return f"({' | '.join(choices)})"
    return None


def decide(text: ColumnElement[str], query: Query) -> ColumnElement[bool]:
    """`text` has a line for each field, with one space around each word."""
    match query:
        case Phrase(words, field, is_prefix):
            within = text
            if field:
                within = func.split_part(within, "\n", literal_column(str(FIELDS.index(field) + 1)))
            return func.strpos(within, f" {' '.join(words)}{'' if is_prefix else ' '}") > 0
        case Not(part):
            return not_(decide(text, part))
        case AllOf(parts):
            return and_(true(), *(decide(text, part) for part in parts))
        case AnyOf(parts):
            return or_(*(decide(text, part) for part in parts))
    raise TypeError(query)
