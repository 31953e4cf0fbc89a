"""Searching. A query is matched against each message, and a thread is found by its newest match."""

from functools import partial
from typing import Any, NamedTuple

from sqlalchemy import bindparam

from threadpost.accounts.people import addresses_of
from threadpost.core.database import Database
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Statement, Transaction
from threadpost.mailbox.search.few_threads import find_few_threads
from threadpost.mailbox.search.follow import catch_up
from threadpost.mailbox.search.marks import reader_mark
from threadpost.mailbox.search.matches import names_a_folder, prepare_among, prepare_matches
from threadpost.mailbox.search.query import AllOf, Filed, Not, Query, parse
from threadpost.mailbox.search.words import words_of
from threadpost.threads.conversation import FACES, MAIL
from threadpost.threads.gate import SELECT_SEATS, Seat
from threadpost.threads.schemas import Thread
from threadpost.threads.show import show_thread
from threadpost.threads.tables import views

_AFTER_ALL = 1 << 62
_MOST_AT_ONCE = 20_000
_SEATS = Prepared(
    SELECT_SEATS.where(
        views.c.account_id == bindparam("account_id"), among(views.c.thread_id, "ids")
    )
)


class Search(NamedTuple):
    account_id: int
    text: str
    folder: str | None = None
    label: str | None = None
    kind: str = MAIL
    """CHAT searches chats in place of mail."""


class Hit(NamedTuple):
    seat: Seat
    arrival: int
    """Of the newest message that matches."""


class Hits(NamedTuple):
    items: list[Hit]
    next_cursor: str | None


async def search_threads(
    db: Database,
    account_id: int,
    text: str,
    limit: int,
    cursor: str | None,
    *,
    folder: str | None = None,
    label: str | None = None,
) -> Page[Thread]:
    hits, next_cursor = await search(db, Search(account_id, text, folder, label), limit, cursor)
    return Page[Thread](items=[show_thread(hit.seat) for hit in hits], next_cursor=next_cursor)


async def search(db: Database, asked: Search, limit: int, cursor: str | None) -> Hits:
    """It finds whatever had been stored when it began."""
    await catch_up(db)
    return await db.read_at_length(_find, asked, limit, cursor)


def _find(tx: Transaction, asked: Search, limit: int, cursor: str | None) -> Hits:
    before = read_cursor(cursor, int)[0] if cursor else _AFTER_ALL
    query = parse(asked.text, partial(addresses_of, tx, asked.account_id))
    newest = _newest_matches(tx, asked, query, limit + 1, before) if query else []
    page, next_cursor = cut_page(newest, limit, lambda match: (match.id,))
    seats = find_seats(tx, asked.account_id, [match.thread_id for match in page])
    return Hits([Hit(seats[match.thread_id], match.arrival) for match in page], next_cursor)


def find_seats(tx: Transaction, account_id: int, thread_ids: list[int]) -> dict[int, Seat]:
    rows = tx.all(_SEATS, account_id=account_id, ids=thread_ids)
    return {row.thread_id: Seat.of(row) for row in rows}


def _newest_matches(
    tx: Transaction, asked: Search, query: Query, wanted: int, before: int
) -> list[Row]:
    """One for each thread, leaving out the threads that earlier pages showed."""
    matches, values = _plan(tx, asked, _with_scope(asked, query), before != _AFTER_ALL)
    values |= {"account_id": asked.account_id, "shown_from": before}
    newest: dict[int, Row] = {}
    most = wanted
    while True:
        rows = tx.all(matches, before=before, most=most, **values)
        for row in rows:
            newest.setdefault(row.thread_id, row)
        if len(newest) >= wanted or len(rows) < most:
            return list(newest.values())
        before, most = rows[-1].id, min(4 * most, _MOST_AT_ONCE)


def _plan(
    tx: Transaction, asked: Search, parts: list[Query], is_later_page: bool
) -> tuple[Statement, dict[str, Any]]:
    words, reader = words_of(tx), reader_mark(asked.account_id, asked.kind)
    if (few := find_few_threads(tx, asked.account_id, parts)) is not None:
        return prepare_among(words, tuple(parts), is_later_page), {"threads": few, "reader": reader}
    matches, expression = prepare_matches(words, reader, parts, is_later_page=is_later_page)
    return matches, {"expression": expression}


def _with_scope(asked: Search, query: Query) -> list[Query]:
    parts: list[Query] = list(query.parts) if isinstance(query, AllOf) else [query]
    if asked.label is not None:
        parts.append(Filed("label", asked.label))
    if asked.folder is not None:
        parts.append(Filed("in", asked.folder))
    elif not names_a_folder(query):
        parts += [Not(Filed("in", folder)) for folder in ("trash", FACES[asked.kind].unwanted)]
    return parts
