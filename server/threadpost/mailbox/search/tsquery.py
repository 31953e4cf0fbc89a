"""A query in PostgreSQL's terms: what narrows the search, and what decides."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Text, and_, bindparam, func, literal_column, not_, or_, true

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


def _needle(phrase: Phrase) -> str:
    return f" {' '.join(phrase.words)}{'' if phrase.is_prefix else ' '}"


def shape_of(query: Query, needles: dict[str, str]) -> Query:
    """With the name of a parameter for the words of each phrase. Its value goes to `needles`."""
    match query:
        case Phrase(field=field):
            needles[name := f"needle{len(needles)}"] = _needle(query)
            return Phrase((name,), field)
        case Not(part):
            return Not(shape_of(part, needles))
        case AllOf(parts) | AnyOf(parts):
            return replace(query, parts=tuple(shape_of(part, needles) for part in parts))
    raise TypeError(query)


def named_needle(phrase: Phrase) -> ColumnElement[str]:
    """For deciding by a shape."""
    return bindparam(phrase.words[0], type_=Text)


def decide(
    text: ColumnElement[str], query: Query, needle: Callable[[Phrase], object] = _needle
) -> ColumnElement[bool]:
    """`text` has a line for each field, with one space around each word."""
    match query:
        case Phrase(field=field):
            if field:
                text = func.split_part(text, "\n", literal_column(str(FIELDS.index(field) + 1)))
            return func.strpos(text, needle(query)) > 0
        case Not(part):
            return not_(decide(text, part, needle))
        case AllOf(parts):
            return and_(true(), *(decide(text, part, needle) for part in parts))
        case AnyOf(parts):
            return or_(*(decide(text, part, needle) for part in parts))
    raise TypeError(query)
