"""The index on SQLite: an FTS5 table that keeps no copy of the text."""

from collections.abc import Generator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from pydantic_core import to_json
from sqlalchemy import ColumnElement, bindparam, column, select, table, text

from threadpost.core.schema import RowId, among
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.prefixes import Speller
from threadpost.mailbox.search.query import AllOf, AnyOf, Not, Phrase, Query, map_phrases
from threadpost.mailbox.search.sought import Sought
from threadpost.mailbox.search.tables import FIELDS

_words = table("search_words", column("rowid", RowId), column("search_words"))
_values_of = itemgetter("id", *FIELDS, "body")

# One statement for a whole batch, during which other threads have the interpreter to themselves.
_WRITE = text(f"""
    INSERT INTO search_words (search_words, rowid, {", ".join(FIELDS)}, body)
    SELECT :command, {", ".join(f"value ->> {place}" for place in range(len(FIELDS) + 2))}
    FROM json_each(:documents)
""")
_CLEAR = text("INSERT INTO search_words (search_words) VALUES ('delete-all')")
_MERGE = text("INSERT INTO search_words (search_words, rank) VALUES ('merge', :pages)")
_CHANGES = text("SELECT total_changes()")
_PAGES_AT_ONCE = 200

_NEWEST = (
    select(_words.c.rowid)
    .where(_words.c.search_words.bool_op("MATCH")(bindparam("expression")))
    .where(_words.c.rowid >= bindparam("start"), _words.c.rowid < bindparam("stop"))
    .order_by(_words.c.rowid.desc())
)
# The sum keeps the planner from asking FTS5 about each id, which starts its search anew.
_NEWEST_AMONG = _NEWEST.where(among(_words.c.rowid + 0, "among"))


class Fts5:
    id: ColumnElement[int] = _words.c.rowid

    def lock(self, tx: Transaction) -> None:
        """SQLite has one writer anyway."""

    def add(self, tx: Transaction, documents: Sequence[Mapping[str, Any]]) -> None:
        _write(tx, None, documents)

    def remove(self, tx: Transaction, documents: Sequence[Mapping[str, Any]]) -> None:
        _write(tx, "delete", documents)

    def clear(self, tx: Transaction) -> None:
        tx.execute(_CLEAR)

    def compact(self, tx: Transaction, is_first_step: bool) -> bool:
        # A negative size starts merging all segments into one, and a positive one goes on.
        before = tx.scalar(_CHANGES)
        tx.execute(_MERGE, pages=-_PAGES_AT_ONCE if is_first_step else _PAGES_AT_ONCE)
        return bool(tx.scalar(_CHANGES) - before > 1)

    def begin_search(self, tx: Transaction, parts: Sequence[Query]) -> Sequence[Query]:
        speller = Speller(tx)
        return [map_phrases(part, speller.spell_out) for part in parts]

    def newest(self, tx: Transaction, sought: Sought) -> Generator[list[int], None, None]:
        """SQLite looks no further than its rows are fetched."""
        values = {"start": sought.ids.start, "stop": sought.ids.stop, "among": sought.among}
        statement = _NEWEST if sought.among is None else _NEWEST_AMONG
        expression = self.express(sought.reader, sought.parts)
        with tx.execute(statement, expression=expression, **values) as result:
            for size in sought.portions():
                if not (ids := [row[0] for row in result.fetchmany(size)]):
                    return
                yield ids

    def express(self, reader: str, parts: Sequence[Query]) -> str:
        return " AND ".join([*(_express(part, reader) for part in parts), f'"{reader}"'])

    def match(self, expression: ColumnElement[str], parts: Sequence[Query]) -> ColumnElement[bool]:
        return _words.c.search_words.bool_op("MATCH")(expression)


def _write(tx: Transaction, command: str | None, documents: Sequence[Mapping[str, Any]]) -> None:
    """In the order of their ids, or FTS5 would start a new segment at each step back."""
    if documents:
        rows = to_json(sorted(map(_values_of, documents))).decode()
        tx.execute(_WRITE, command=command, documents=rows)


def _express(query: Query, reader: str) -> str:
    """Folded words hold no quotation mark."""
    match query:
        case Phrase(words, field, is_prefix):
            return f'{f"{field}:" if field else ""}"{" ".join(words)}"{"*" * is_prefix}'
        case Not(part):
            return f'("{reader}" NOT {_express(part, reader)})'
        case AllOf(parts) | AnyOf(parts):
            operator = " AND " if isinstance(query, AllOf) else " OR "
            return f"({operator.join(_express(part, reader) for part in parts)})"
    raise TypeError(query)
