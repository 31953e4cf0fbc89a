"""A query in PostgreSQL's terms: what narrows the search, and what decides."""

from collections.abc import Callable, Sequence

from sqlalchemy import ColumnElement, Text, and_, bindparam, func, literal_column, not_, or_, true

from threadpost.mailbox.search.query import AllOf, AnyOf, Not, Phrase, Query, map_phrases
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


def shape_of(query: Query) -> tuple[Query, dict[str, str]]:
    """With the name of a parameter for the words of each phrase, and what each name stands for."""
    needles: dict[str, str] = {}

    def name_words(phrase: Phrase) -> Phrase:
        name = f"needle{len(needles)}"
        needles[name] = f" {' '.join(phrase.words)}{'' if phrase.is_prefix else ' '}"
        return Phrase((name,), phrase.field)

    return map_phrases(query, name_words), needles


def _parameter(name: str) -> ColumnElement[str]:
    return bindparam(name, type_=Text)


def decide(
    text: ColumnElement[str], shape: Query, needle: Callable[[str], object] = _parameter
) -> ColumnElement[bool]:
    """`text` has a line for each field, with one space around each word."""
    match shape:
        case Phrase([name], field):
            if field:
                text = func.split_part(text, "\n", literal_column(str(FIELDS.index(field) + 1)))
            return func.strpos(text, needle(name)) > 0
        case Not(part):
            return not_(decide(text, part, needle))
        case AllOf(parts):
            return and_(true(), *(decide(text, part, needle) for part in parts))
        case AnyOf(parts):
            return or_(*(decide(text, part, needle) for part in parts))
    raise TypeError(shape)
