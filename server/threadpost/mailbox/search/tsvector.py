"""The index on PostgreSQL: a `tsvector` narrows the search, and the folded text decides.

A `tsvector` has room for a megabyte of words and for 16,383 positions, and a message may have
more of both. So it holds no positions, and a message whose words do not fit is always a candidate.
"""

from collections.abc import Generator, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Column,
    ColumnElement,
    MetaData,
    Table,
    Text,
    and_,
    cast,
    func,
    literal,
    literal_column,
    not_,
    or_,
    select,
    text,
    true,
)
from sqlalchemy.types import UserDefinedType

from threadpost.core.schema import among, row_id
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.ids import first_id_at
from threadpost.mailbox.search.query import AllOf, AnyOf, Not, Phrase, Query
from threadpost.mailbox.search.sought import Sought
from threadpost.mailbox.search.tables import FIELDS

_words = Table("search_words", MetaData(), row_id(), Column("lexemes"), Column("text", Text))

_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('threadpost search'))")
_REMOVE = _words.delete().where(among(_words.c.id, "ids"))
# The best plan depends on the words. The statements that follow find rows by key.
_PLAN_WITH_CARE = text("""
    SELECT set_config('plan_cache_mode', 'force_custom_plan', true),
        set_config('max_parallel_workers_per_gather', '0', true), set_config('jit', 'off', true),
        set_config('enable_seqscan', 'off', true), set_config('enable_hashjoin', 'off', true),
        set_config('enable_mergejoin', 'off', true)
""")
_ERA_BITS = 33
"""An era is about six days. The index has it as its second column."""
_ERAS_IN_A_SPAN = (1, 2, 8, 48)
_era = literal_column(f"ARRAY[id >> {_ERA_BITS}]", ARRAY(BigInteger))
_unindexed_id = _words.c.id + 0  # keeps the planner to GIN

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

    def newest(self, tx: Transaction, sought: Sought) -> Generator[list[int], None, None]:
        tx.execute(_PLAN_WITH_CARE)
        # GIN reads everyone's matches of a prefix, which takes longer than a small mailbox does.
        expression = _express(sought.reader, sought.parts, by_prefix=not sought.is_small_mailbox)
        query = select(func.array_agg(self.id)).where(self.match(literal(expression), sought.parts))
        query = query.where(_unindexed_id >= sought.ids.start, _unindexed_id < sought.ids.stop)
        sizes = sought.portions()
        for span in _spans(sought, tx.now):
            ids = iter(sorted(tx.scalar(query.where(span), among=sought.among) or (), reverse=True))
            while some := list(islice(ids, next(sizes))):
                yield some

    def express(self, reader: str, parts: Sequence[Query]) -> str:
        return _express(reader, parts, by_prefix=True)

    def match(self, expression: ColumnElement[str], parts: Sequence[Query]) -> ColumnElement[bool]:
        is_candidate = _words.c.lexemes.bool_op("@@")(cast(expression, _Tsquery()))
        return and_(is_candidate, *map(_decide, parts))


def _spans(sought: Sought, now: int) -> Iterator[ColumnElement[bool]]:
    """GIN knows no order, so a large mailbox is searched a few eras at a time, newest first."""
    if sought.among is not None or sought.is_small_mailbox:
        yield true() if sought.among is None else among(_words.c.id, "among")
        return
    end = (min(sought.ids.stop, first_id_at(now)) >> _ERA_BITS) + 1
    if end << _ERA_BITS < sought.ids.stop:
        yield _words.c.id >= end << _ERA_BITS  # imported mail may be dated in the future
    for count in _ERAS_IN_A_SPAN:
        yield _era.bool_op("&&")(literal(list(range(end - count, end)), _era.type))
        end -= count
        if end << _ERA_BITS <= sought.ids.start:
            return
    yield _unindexed_id < end << _ERA_BITS


def _row_of(document: Mapping[str, Any]) -> dict[str, Any]:
    """Its text has a line for each field, with one space around each word."""
    fields = [document[name].split() for name in (*FIELDS, "body")]
    distinct = set().union(*fields)
    lexemes = " ".join(distinct)
    if len(lexemes) > _LONGEST_VECTOR or max(map(len, distinct), default=0) > _LONGEST_LEXEME:
        lexemes = f"{document['marks']} {_UNLISTED}"
    lines = "\n".join(f" {' '.join(words)} " for words in fields)
    return {"id": document["id"], "lexemes": lexemes, "text": lines}


def _express(reader: str, parts: Sequence[Query], *, by_prefix: bool) -> str:
    needed = _narrow(AllOf(tuple(parts)), by_prefix)
    return f"{reader} & ({needed} | {_UNLISTED})" if needed else reader


def _narrow(query: Query, by_prefix: bool) -> str | None:
    """A `tsquery` that every match satisfies, if there is one."""
    match query:
        case Phrase(words, _, is_prefix):
            *whole, last = (word[:_LONGEST_LEXEME] for word in words)
            lexemes = [*whole, *([f"{last}:*"] * by_prefix if is_prefix else [last])]
            return f"({' & '.join(lexemes)})" if lexemes else None
        case AllOf(parts) if needed := [*filter(None, (_narrow(one, by_prefix) for one in parts))]:
            return f"({' & '.join(needed)})"
        case AnyOf(parts) if all(choices := [_narrow(part, by_prefix) or "" for part in parts]):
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
