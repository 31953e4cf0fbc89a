"""Reading a thread's messages, in the order of their keys (5.5). Reading marks nothing."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal, TypeVar

from sqlalchemy import Select, bindparam, select, tuple_

from threadpost.core.database import Database
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.settings import MIB
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import files_held_by
from threadpost.threads import schemas
from threadpost.threads.deliveries import Delivery, find_deliveries
from threadpost.threads.gate import Seat
from threadpost.threads.messages import MESSAGE
from threadpost.threads.show import show_message
from threadpost.threads.tables import messages

Order = Literal["asc", "desc"]
Shown = TypeVar("Shown", bound=Page[Any])

_KEY = (messages.c.second, messages.c.federation_id, messages.c.origin)
_QUICK_THREAD_BYTES = 1 * MIB
_QUICK_THREAD_PEOPLE = 20  # an author is shown a line of delivery for each
_MOST_TEXT_ON_A_PAGE = 16 * MIB


@cache
def _query(order: Order, has_cursor: bool) -> Select[*tuple[Any, ...]]:
    query = select(messages).where(
        messages.c.thread_id == bindparam("thread"),
        messages.c.arrival <= bindparam("last_arrival"),
        ~messages.c.erased,
    )
    if has_cursor:
        after = tuple_(*(bindparam(f"after_{part.name}", type_=part.type) for part in _KEY))
        query = query.where(tuple_(*_KEY) > after if order == "asc" else tuple_(*_KEY) < after)
    ordered = query.order_by(*(part if order == "asc" else part.desc() for part in _KEY))
    return ordered.limit(bindparam("most"))


async def read_thread(
    db: Database, find: Callable[[Transaction], Seat], show: Callable[[Transaction, Seat], Shown]
) -> Shown:
    """A large one is kept off the event loop, and a small one takes a single read."""

    def read(tx: Transaction) -> Shown:
        return show(tx, find(tx))

    def read_if_quick(tx: Transaction) -> Shown | None:
        seat = find(tx)
        people = len(seat.conversation.roster.entries)
        is_quick = seat.view.size <= _QUICK_THREAD_BYTES and people <= _QUICK_THREAD_PEOPLE
        return show(tx, seat) if is_quick else None

    return await db.read(read_if_quick) or await db.read_at_length(read)


def list_messages(
    tx: Transaction, seat: Seat, order: Order, limit: int, cursor: str | None
) -> Page[schemas.Message]:
    conversation, view = seat
    after = zip(_KEY, read_cursor(cursor, int, str, str), strict=True) if cursor else ()
    values = {f"after_{part.name}": value for part, value in after}
    values |= {"thread": conversation.id, "last_arrival": view.last_arrival(conversation)}
    rows, text = [], 0
    with tx.execute(_query(order, bool(cursor)), most=limit + 1, **values) as result:
        for row in result:
            rows.append(row)
            if text > _MOST_TEXT_ON_A_PAGE:
                limit = min(limit, len(rows) - 1)
                break
            text += len(row.body) + len(row.body_html or "")
    page, next_cursor = cut_page(
        rows, limit, lambda row: (row.second, row.federation_id, row.origin)
    )
    return Page[schemas.Message](items=show_rows(tx, seat, page), next_cursor=next_cursor)


def show_rows(tx: Transaction, seat: Seat, rows: Sequence[Row]) -> list[schemas.Message]:
    conversation, view = seat
    files = files_held_by(tx, MESSAGE, [row.id for row in rows if row.has_files])
    own: dict[int, list[Delivery]] = {
        row.id: [] for row in rows if row.author_id == view.account_id
    }
    # Someone who left is not told who joined later.
    seen, _ = view.sees(conversation)
    for delivery in find_deliveries(tx, list(own)):
        delivery.recipients = [one for one in delivery.recipients if one in seen.entries]
        own[delivery.message_id].append(delivery)
    unread = range(view.read_through + 1, view.last_incoming + 1)
    return [
        show_message(
            conversation,
            row._mapping,
            files.get(row.id, ()),
            own.get(row.id, ()),
            unread=row.arrival in unread and not row.notice and row.id not in own,
            seen=seen,
        )
        for row in rows
    ]
