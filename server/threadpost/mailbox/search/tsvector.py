"""The index on PostgreSQL: a `tsvector` narrows the search, and the folded text decides.

A `tsvector` has room for a megabyte of words and for 16,383 positions, and a message may have
more of both. So it holds no positions, and a message whose words do not fit is always a candidate.

GIN knows no order, and gives all of its matches at once. So a search first reads the reader's
latest messages themselves, and turns to GIN only when matches are scarce among them.
"""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    MetaData,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    func,
    literal_column,
    select,
    text,
)
from sqlalchemy.types import UserDefinedType

from threadpost.core.prepared import Prepared
from threadpost.core.schema import RowId, among, row_id
from threadpost.core.transaction import Row, Transaction
from threadpost.mailbox.search.marks import HAS_FILES
from threadpost.mailbox.search.query import AllOf, Query
from threadpost.mailbox.search.sought import Sought
from threadpost.mailbox.search.tables import FIELDS
from threadpost.mailbox.search.tsquery import (
    LONGEST_LEXEME,
    UNLISTED,
    decide,
    express,
    has_prefix,
    shape_of,
)

_words = Table("search_words", MetaData(), row_id(), Column("text", Text), Column("instead", Text))
_readers = Table(
    "search_words_readers",
    MetaData(),
    Column("reader", Text, primary_key=True),
    row_id(),
    Column("thread_id", RowId),
)

_LOCK = text("SELECT pg_advisory_xact_lock(hashtext('threadpost search'))")
_REMOVE = _words.delete().where(among(_words.c.id, "ids"))
_REMOVE_READER = _readers.delete().where(*(key == bindparam(key.name) for key in _readers.c))
_MERGE_PENDING = text("SELECT gin_clean_pending_list('search_words_lexemes_idx')")
# The best plan depends on the words. The statements that follow find rows by key.
_PLAN_WITH_CARE = Prepared(
    text("""
    SELECT set_config('plan_cache_mode', 'force_custom_plan', true),
        set_config('max_parallel_workers_per_gather', '0', true), set_config('jit', 'off', true),
        set_config('enable_seqscan', 'off', true), set_config('enable_hashjoin', 'off', true),
        set_config('enable_mergejoin', 'off', true)
""")
)
# What GIN indexes.
_lexemes: ColumnElement[str] = literal_column(
    "array_to_tsvector(string_to_array(btrim(coalesce(instead, text)), ' '))"
)
_ERA = 1 << 35
"""The ids of about 25 days. Each reader's mark is indexed once more, with the message's era."""
_ERAS_IN_A_SPAN = (2, 5)
_unindexed_id = _words.c.id + 0  # keeps the planner to GIN

_LONGEST_VECTOR = 200_000  # characters
_FIRST_READ, _LARGEST_READ = 200, 3200
_BYTES_PER_READ_MESSAGE = 8000
_WORTH_A_TRIP = 100  # ids to sift
_SCARCE_WORD, _SCARCE_PREFIX = 30, 300  # one match in so many messages

_Lot = list[int] | None
"""Ids in no order."""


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
        with tx.together():
            tx.insert(_words, [_row_of(document) for document in documents])
            tx.insert(_readers, _readers_of(documents))

    def remove(self, tx: Transaction, documents: Sequence[Mapping[str, Any]]) -> None:
        if documents:
            tx.execute(_REMOVE, ids=[document["id"] for document in documents])
            tx.execute_each(_REMOVE_READER, _readers_of(documents))

    def clear(self, tx: Transaction) -> None:
        tx.execute(_words.delete())
        tx.execute(_readers.delete())

    def compact(self, tx: Transaction, is_first_step: bool) -> bool:
        """What was removed is left to autovacuum."""
        tx.execute(_MERGE_PENDING)
        return False

    def begin_search(self, tx: Transaction, parts: Sequence[Query]) -> Sequence[Query]:
        tx.execute_each(_PLAN_WITH_CARE, [{}])
        return parts

    def newest(self, tx: Transaction, sought: Sought) -> Generator[list[int], None, None]:
        sizes = sought.portions()
        for lot in _search(tx, sought):
            ids = iter(sorted(lot or (), reverse=True))
            while some := list(islice(ids, max(next(sizes), _WORTH_A_TRIP))):
                yield some

    def express(self, reader: str, parts: Sequence[Query]) -> str:
        return express(reader, parts, by_prefix=True)

    def match(self, expression: ColumnElement[str], parts: Sequence[Query]) -> ColumnElement[bool]:
        shape, needles = shape_of(AllOf(tuple(parts)))
        return _is_candidate(expression) & decide(_words.c.text, shape, needles.get)


def _is_candidate(expression: ColumnElement[str]) -> ColumnElement[bool]:
    return _lexemes.bool_op("@@")(cast(expression, _Tsquery()))


def _search(tx: Transaction, sought: Sought) -> Iterator[_Lot]:
    """Each lot is older than the last."""
    whole = AllOf(tuple(sought.parts))
    shape, needles = shape_of(whole)
    queries = _prepare(shape)
    if sought.among is not None:
        yield tx.scalar(queries.among, among=sought.among, **needles)
        return
    # GIN reads everyone's matches of a prefix, and at each asking.
    is_prefix = has_prefix(whole)
    scarce = _SCARCE_PREFIX if is_prefix else _SCARCE_WORD
    if ids := (yield from _read_latest(partial(tx.all, queries.latest, **needles), sought, scarce)):
        eras = () if is_prefix or sought.is_small_mailbox else _ERAS_IN_A_SPAN
        for mark, span in _spans(sought.reader, ids, eras):
            narrow = express(mark, sought.parts, by_prefix=not sought.is_small_mailbox)
            yield tx.scalar(queries.gin, narrow=narrow, start=span.start, stop=span.stop, **needles)


def _read_latest(
    read: Callable[..., Sequence[Row]], sought: Sought, scarce: int
) -> Generator[_Lot, None, range]:
    """Until less than one in `scarce` matches. Returns the ids that are left."""
    ids, most, credit = sought.ids, _FIRST_READ, scarce
    while credit > 0:
        [row] = read(
            reader=sought.reader, found=sought.found, start=ids.start, stop=ids.stop, most=most
        )
        yield row.lot
        if row.read == row.offered < most:
            return range(0)
        credit = min(credit + scarce * len(row.lot or ()) - row.read, _LARGEST_READ)
        ids, most = range(ids.start, row.oldest), min(2 * most, _LARGEST_READ)
    return ids


class _Queries(NamedTuple):
    latest: Prepared
    among: Prepared
    gin: Prepared


@lru_cache(maxsize=32)
def _prepare(shape: Query) -> _Queries:
    """Building a statement takes longer than running it."""
    matches = select(func.array_agg(_words.c.id).label("lot"))
    matches = matches.where(decide(_words.c.text, shape))
    return _Queries(
        Prepared(_select_latest(shape)),
        Prepared(matches.where(among(_words.c.id, "among"))),
        Prepared(matches.where(_is_candidate(bindparam("narrow")), _is_within(_unindexed_id))),
    )


def _is_within(entry_id: ColumnElement[int]) -> ColumnElement[bool]:
    return (entry_id >= bindparam("start")) & (entry_id < bindparam("stop"))


def _select_latest(shape: Query) -> Select[*tuple[Any, ...]]:
    """Of the reader's `most` latest messages, it reads fewer if they are long."""
    most = bindparam("most", type_=BigInteger)
    latest = (
        select(_readers.c.id)
        .where(_readers.c.reader == bindparam("reader"), _is_within(_readers.c.id))
        .where(~among(_readers.c.thread_id, "found"))
        .order_by(_readers.c.id.desc())
        .limit(most)
        .subquery()
    )
    size = func.pg_column_size(_words.c.text)
    bytes_before = func.sum(size).over(order_by=latest.c.id.desc()) - size
    fits = (bytes_before < most * _BYTES_PER_READ_MESSAGE).label("fits")
    rows = select(latest, _words.c.text, fits).join(_words, _words.c.id == latest.c.id).subquery()
    is_match = rows.c.fits & decide(rows.c.text, shape)
    return select(
        func.count().label("offered"),
        func.count().filter(rows.c.fits).label("read"),
        func.min(rows.c.id).filter(rows.c.fits).label("oldest"),
        func.array_agg(rows.c.id).filter(is_match).label("lot"),
    )


def _spans(reader: str, ids: range, eras: Sequence[int]) -> Iterator[tuple[str, range]]:
    """What to ask for, and within which ids: so many eras at a time, and then the rest."""
    for count in eras:
        latest = range(ids.stop - 1, ids.start - _ERA, -_ERA)[:count]
        border = max(ids.start, latest[-1] // _ERA * _ERA)
        yield f"({' | '.join(_era_mark(reader, one) for one in latest)})", range(border, ids.stop)
        if not (ids := range(ids.start, border)):
            return
    yield reader, ids


def _era_mark(reader: str, entry_id: int) -> str:
    return f"{reader}§{entry_id // _ERA % 0x10000:x}"


def _row_of(document: Mapping[str, Any]) -> dict[str, Any]:
    """Where the index has no room for the text, it takes the words of `instead`."""
    eras = (_era_mark(reader, document["id"]) for reader in _reader_marks(document))
    fields = {**document, "marks": " ".join([document["marks"], *eras])}
    words = [word for name in FIELDS for word in (*fields[name].split(), "\n")]
    words += document["body"].split()
    lines, instead = f" {' '.join(words)} ", None
    if len(lines) > _LONGEST_VECTOR:
        instead = " ".join(set(words))
    if len(instead or "") > _LONGEST_VECTOR or max(map(len, words)) > LONGEST_LEXEME:
        instead = f"{fields['marks']} {UNLISTED}".strip()
    return {"id": document["id"], "text": lines, "instead": instead}


def _readers_of(documents: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [
        {"reader": mark, "id": document["id"], "thread_id": document["thread_id"]}
        for document in documents
        for mark in _reader_marks(document)
    ]


def _reader_marks(document: Mapping[str, Any]) -> list[str]:
    return [mark for mark in document["marks"].split() if mark != HAS_FILES]
