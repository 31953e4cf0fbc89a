"""The index on PostgreSQL: a `tsvector` narrows the search, and the folded text decides.

A `tsvector` has room for a megabyte of words and for 16,383 positions, and a message may have
more of both. So it holds no positions, and a message whose words do not fit is always a candidate.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    MetaData,
    Select,
    Table,
    Text,
    and_,
    cast,
    func,
    literal_column,
    not_,
    or_,
    text,
)
from sqlalchemy.types import UserDefinedType

from threadpost.core.schema import among, row_id
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.query import AllOf, AnyOf, Not, Phrase, Query
from threadpost.mailbox.search.tables import FIELDS, entries

_words = Table("search_words", MetaData(), row_id(), Column("lexemes"), Column("text", Text))

_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('threadpost search'))")
_REMOVE = _words.delete().where(among(_words.c.id, "ids"))

_UNLISTED = "§unlisted"
# In characters, of up to four bytes each.
_LONGEST_LEXEME = 500
_LONGEST_VECTOR = 200_000


class _Tsquery(UserDefinedType[str]):
    """SQLAlchemy's own comes with its PostgreSQL dialect, which costs memory on SQLite."""

    cache_ok = True

    def get_col_spec(self, **_options: Any) -> str:
        return "tsquery"


class Tsvector:
    id: ColumnElement[int] = _words.c.id
    is_exact = False

    def lock(self, tx: Transaction) -> None:
        tx.execute(_LOCK)

    def add(self, tx: Transaction, documents: Sequence[Mapping[str, Any]]) -> None:
        tx.insert(_words, [_row_of(document) for document in documents])

    def remove(self, tx: Transaction, documents: Sequence[Mapping[str, Any]]) -> None:
        if documents:
            tx.execute(_REMOVE, ids=[document["id"] for document in documents])

    def clear(self, tx: Transaction) -> None:
        tx.execute(_words.delete())

    def compact(self, tx: Transaction, is_first_step: bool) -> bool:
        """That is left to autovacuum."""
        return False

    def join(self, query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
        return query.join(_words, entries.c.id == self.id)

    def express(self, reader: str, parts: Sequence[Query]) -> str:
        needed = _narrow(AllOf(tuple(parts)))
        return f"{reader} & ({needed} | {_UNLISTED})" if needed else reader

    def match(self, expression: ColumnElement[str], parts: Sequence[Query]) -> ColumnElement[bool]:
        is_candidate = _words.c.lexemes.bool_op("@@")(cast(expression, _Tsquery()))
        return and_(is_candidate, *map(_decide, parts))


def _row_of(document: Mapping[str, Any]) -> dict[str, Any]:
    """Its text has a line for each field, with one space around each word."""
    fields = [document[name].split() for name in (*FIELDS, "body")]
    distinct = set().union(*fields)
    lexemes = " ".join(distinct)
    if len(lexemes) > _LONGEST_VECTOR or max(map(len, distinct), default=0) > _LONGEST_LEXEME:
        lexemes = f"{document['marks']} {_UNLISTED}"
    lines = "\n".join(f" {' '.join(words)} " for words in fields)
    return {"id": document["id"], "lexemes": lexemes, "text": lines}


def _narrow(query: Query) -> str | None:
    """A `tsquery` that every match satisfies, if there is one."""
    match query:
        case Phrase(words, _, is_prefix):
            lexemes = " & ".join(word[:_LONGEST_LEXEME] for word in words)
            return f"({lexemes}{':*' * is_prefix})"
        case AllOf(parts) if needed := [*filter(None, map(_narrow, parts))]:
            return f"({' & '.join(needed)})"
        case AnyOf(parts) if all(choices := [_narrow(part) or "" for part in parts]):
            return f"({' | '.join(choices)})"
    return None


def _decide(query: Query) -> ColumnElement[bool]:
    match query:
        case Phrase(words, field, is_prefix):
            within: ColumnElement[str] = _words.c.text
            if field:
                within = func.split_part(within, "\n", literal_column(str(FIELDS.index(field) + 1)))
            return func.strpos(within, f" {' '.join(words)}{'' if is_prefix else ' '}") > 0
        case Not(part):
            return not_(_decide(part))
        case AllOf(parts):
            return and_(*map(_decide, parts))
        case AnyOf(parts):
            return or_(*map(_decide, parts))
    raise TypeError(query)
