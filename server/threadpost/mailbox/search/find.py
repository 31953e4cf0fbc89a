"""Searching. A query is matched against each message, and a thread is found by its newest match."""

from contextlib import closing
from functools import partial
from itertools import islice
from typing import NamedTuple

from threadpost.accounts.people import addresses_of
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.filed import list_filed
from threadpost.mailbox.search.matches import newest_matches
from threadpost.mailbox.search.query import AllOf, AnyOf, Filed, Not, Query, is_made_of, parse
from threadpost.threads.conversation import FACES, MAIL
from threadpost.threads.gate import Seat, find_seats
from threadpost.threads.schemas import Thread
from threadpost.threads.show import show_thread


class Search(NamedTuple):
    account_id: int
    text: str
    limit: int
    cursor: str | None
    folder: str | None = None
    label: str | None = None


class Hit(NamedTuple):
    seat: Seat
    message_id: int
    arrival: int
    """Of the newest message that matches."""


def search_threads(tx: Transaction, asked: Search) -> Page[Thread]:
    """Call `catch_up` first."""
    parts = read_parts(tx, asked, MAIL)
    if parts and all(is_made_of(part, Filed) for part in parts):
        seats, next_cursor = list_filed(tx, asked.account_id, parts, asked.limit, asked.cursor)
    else:
        hits, next_cursor = find_hits(tx, asked, MAIL, parts)
        seats = [hit.seat for hit in hits]
    return Page[Thread](items=[show_thread(seat) for seat in seats], next_cursor=next_cursor)


def read_parts(tx: Transaction, asked: Search, kind: str) -> list[Query]:
    """All that a message must satisfy. Empty if there is nothing to look for."""
    query = parse(asked.text, partial(addresses_of, tx, asked.account_id))
    if query is None:
        return []
    parts: list[Query] = list(query.parts) if isinstance(query, AllOf) else [query]
    if asked.label is not None:
        parts.append(Filed("label", asked.label))
    if asked.folder is not None:
        parts.append(Filed("in", asked.folder))
    elif not _names_a_folder(query):
        parts += [Not(Filed("in", folder)) for folder in ("trash", FACES[kind].unwanted)]
    return parts


def _names_a_folder(query: Query) -> bool:
    match query:
        case AllOf(parts) | AnyOf(parts):
            return any(map(_names_a_folder, parts))
    return isinstance(query, Filed) and query.operator == "in"


def find_hits(
    tx: Transaction, asked: Search, kind: str, parts: list[Query]
) -> tuple[list[Hit], str | None]:
    """A later page starts at the top too, to know the threads that the earlier ones showed."""
    shown_from = read_cursor(asked.cursor, int)[0] if asked.cursor else None
    if not parts:
        return [], None
    with closing(newest_matches(tx, asked.account_id, kind, parts, asked.limit + 1)) as matches:
        new = (match for match in matches if shown_from is None or match.id < shown_from)
        newest = list(islice(new, asked.limit + 1))
    page, next_cursor = cut_page(newest, asked.limit, lambda match: (match.id,))
    seats = find_seats(tx, asked.account_id, [match.thread_id for match in page])
    return [Hit(seats[one.thread_id], one.message_id, one.arrival) for one in page], next_cursor
