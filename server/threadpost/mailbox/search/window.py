"""Searching from the other end: from the latest threads that are filed as the search asks.

The index offers matches that are of no use: in other folders, without the label, or in a long
thread that is already found. The threads' own messages tell where those can be passed over.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.mailbox.listing import read_lists
from threadpost.mailbox.search.filed import select_filed
from threadpost.mailbox.search.ids import first_id_at
from threadpost.mailbox.search.query import Query
from threadpost.mailbox.search.tables import entries
from threadpost.threads.conversation import FACES
from threadpost.threads.shelves import AHEAD, AHEAD_BY
from threadpost.threads.tables import shelves, views

_LEEWAY = 2 * AHEAD_BY  # an id too may be later than its message
_THREADS = select(views.c.thread_id, views.c.active_at)
_AHEAD = Prepared(
    select(shelves.c.thread_id).where(
        shelves.c.account_id == bindparam("account_id"),
        shelves.c.shelf == AHEAD,
        among(shelves.c.folder, "folders"),
    )
)
# The sum keeps the planner from reading everyone's entries between the two ids.
_ENTRIES = Prepared(
    select(entries.c.id)
    .where(among(entries.c.thread_id, "threads"))
    .where(entries.c.id + 0 >= bindparam("start"), entries.c.id + 0 < bindparam("stop"))
)


class Window(NamedTuple):
    ids: range
    entries: list[int]
    """No other entry within `ids` is of use."""


def open_window(
    tx: Transaction,
    account_id: int,
    kind: str,
    filed: Sequence[Query],
    size: int,
    ids: range,
    found: Collection[int],
) -> Window | None:
    """On as much of the top of `ids` as the latest `size` threads account for, if on any."""
    queries, shelf = select_filed(_THREADS, kind, filed)
    latest = read_lists(tx, queries, account_id, shelf, size)
    threads = {row.thread_id for row in latest}
    if len(latest) == size:
        ids = range(max(ids.start, first_id_at(latest[-1].active_at + _LEEWAY)), ids.stop)
        if not ids:
            return None
        ahead = tx.all(_AHEAD, account_id=account_id, folders=FACES[kind].folders)
        threads.update(row.thread_id for row in ahead)
    wanted = list(threads.difference(found))
    rows = tx.all(_ENTRIES, threads=wanted, start=ids.start, stop=ids.stop)
    return Window(ids, [row.id for row in rows])
