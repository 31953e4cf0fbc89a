"""Finding the messages that match. The index offers ids, newest first, and the tables sift them.

The two are separate statements, since no planner guesses how many of a word's matches one
person has, and a wrong guess about a join reads the whole mailbox.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count

from sqlalchemy import ColumnElement, and_, bindparam, literal, not_, or_, select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.mailbox.folders import find_counts
from threadpost.mailbox.search.filed import is_filed
from threadpost.mailbox.search.ids import first_id_at
from threadpost.mailbox.search.marks import reader_mark
from threadpost.mailbox.search.query import (
    AllOf,
    AnyOf,
    Before,
    Filed,
    Not,
    Phrase,
    Query,
    is_made_of,
)
from threadpost.mailbox.search.sought import Sought
from threadpost.mailbox.search.tables import entries
from threadpost.mailbox.search.window import Window, open_window
from threadpost.mailbox.search.words import Words, words_of
from threadpost.threads.conversation import CHAT, FACES
from threadpost.threads.tables import views
from threadpost.threads.views import KEPT_FOLDERS

_FARTHEST = 1 << 62
_MATCHES_PER_THREAD = 2
_SMALL_MAILBOX = 1000
_WORTH_A_WINDOW = 300  # ids, which take about as long to sift as a window does to open
_SMALLEST_WINDOW = 128  # threads

_WindowOn = Callable[[int, range], Window | None]

# The sum keeps the planner from starting at the account's views.
_VISIBLE = (
    select(entries.c.id, entries.c.thread_id, entries.c.message_id, entries.c.arrival)
    .join(views, views.c.thread_id == entries.c.thread_id + 0)
    .where(among(entries.c.id, "ids"), ~among(entries.c.thread_id, "found"))
    .where(views.c.account_id == bindparam("account_id"))
    .where(views.c.visible_through.is_(None) | (entries.c.arrival <= views.c.visible_through))
)


def newest_matches(
    tx: Transaction, account_id: int, kind: str, parts: Sequence[Query], threads: int
) -> Generator[Row, None, None]:
    """Of each thread its newest entry that matches every part. About `threads` will be taken."""
    words, reader = words_of(tx), reader_mark(account_id, kind)
    worded = [part for part in parts if is_made_of(part, Phrase)]
    ids, others = _take_dates([part for part in parts if part not in worded])
    counts = find_counts(tx, account_id, [FACES[kind].home] if kind == CHAT else [*KEPT_FOLDERS])
    is_small = sum(one["total"] for one in counts.values()) <= _SMALL_MAILBOX
    found: set[int] = set()
    asked = words.begin_search(tx, worded)
    sought = Sought(reader, asked, ids, _MATCHES_PER_THREAD * threads, is_small, found)
    filed = [part for part in others if is_made_of(part, Filed)]
    sift = _prepare(words, reader if len(filed) < len(others) else "", others)
    window = partial(open_window, tx, account_id, kind, filed, found=found)
    is_narrow = any(isinstance(part, Filed) for part in filed)
    first = sought.expected if is_narrow else max(sought.expected, _WORTH_A_WINDOW)
    with closing(_offer(tx, sought, (first << turn for turn in count()), window)) as portions:
        for some in portions:
            rows = tx.all(sift, ids=some, found=list(found), account_id=account_id)
            for row in sorted(rows, reverse=True):
                if row.thread_id not in found:
                    found.add(row.thread_id)
                    yield row


def _offer(
    tx: Transaction, sought: Sought, sizes: Iterator[int], window_on: _WindowOn
) -> Generator[list[int], None, None]:
    """The ids that match the words, newest first, less some that would be sifted out.

    Either the index or a window may be the quick way, so they take turns at doubling sizes.
    """
    while sought.ids and (window := (yield from _until_a_window(tx, sought, sizes, window_on))):
        if window.entries:
            yield from words_of(tx).newest(tx, sought.only(window.entries))
        sought = replace(sought, ids=range(sought.ids.start, window.ids.start))


def _until_a_window(
    tx: Transaction, sought: Sought, sizes: Iterator[int], window_on: _WindowOn
) -> Generator[list[int], None, Window | None]:
    """Returns a window on the ids that come next, or None if there are no more."""
    offered, size = 0, next(sizes)
    with closing(words_of(tx).newest(tx, sought)) as portions:
        for some in portions:
            yield some
            offered += len(some)
            if offered > size and not sought.is_small_mailbox:
                threads, rest = max(size // 2, _SMALLEST_WINDOW), range(sought.ids.start, some[-1])
                if window := window_on(threads, rest):
                    return window
                size = next(sizes)
    return None


def _take_dates(parts: Sequence[Query]) -> tuple[range, tuple[Query, ...]]:
    """The ids that the dates leave, and the other parts."""
    start, stop, others = -_FARTHEST, _FARTHEST, []
    for part in parts:
        match part:
            case Before(moment):
                stop = min(stop, first_id_at(moment))
            case Not(Before(moment)):
                start = max(start, first_id_at(moment))
            case _:
                others.append(part)
    return range(start, stop), tuple(others)


@lru_cache(maxsize=32)
def _prepare(words: Words, reader: str, parts: tuple[Query, ...]) -> Prepared:
    """Building a statement takes longer than most searches, and most differ only in their words."""
    return Prepared(_VISIBLE.where(*(_condition(words, reader, part) for part in parts)))


def _condition(words: Words, reader: str, query: Query) -> ColumnElement[bool]:
    match query:
        case Before(moment):
            return entries.c.id < first_id_at(moment)
        case Filed():
            return is_filed(query)
        case Not(part):
            return not_(_condition(words, reader, part))
        case AllOf(parts) | AnyOf(parts) if not is_made_of(query, Phrase):
            combine = and_ if isinstance(query, AllOf) else or_
            return combine(*(_condition(words, reader, part) for part in parts))
    is_match = words.match(literal(words.express(reader, [query])), [query])
    # The sum keeps SQLite from starting at the matches, for each portion anew.
    return (entries.c.id + 0).in_(select(words.id).where(is_match).correlate(None))
