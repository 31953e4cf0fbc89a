"""Completing an address: those written to come first, and then the most recent."""

from sqlalchemy import Integer, cast, select, tuple_

from threadpost.core.clock import rfc3339
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.schema import RowId
from threadpost.core.transaction import Row, Transaction
from threadpost.mailbox.contacts.schemas import Contact
from threadpost.mailbox.contacts.tables import contacts
from threadpost.mailbox.search.fold import fold

is_kept = contacts.c.removed_at.is_(None) | (contacts.c.last_message_at > contacts.c.removed_at)
_KEY = (cast(contacts.c.written_to, Integer), contacts.c.last_message_at, contacts.c.address)


def list_contacts(
    tx: Transaction, account_id: int, typed: str, limit: int, cursor: str | None
) -> Page[Contact]:
    """Those in whose name or address every typed word begins a word."""
    query = select(contacts).where(contacts.c.account_id == account_id, is_kept)
    query = query.where(*(contacts.c.words.contains(f" {word}") for word in fold(typed).split()))
    if cursor:
        after = read_cursor(cursor, int, int, str)
        query = query.where(tuple_(*_KEY) < tuple_(*after, types=[RowId, RowId, _KEY[2].type]))
    rows = tx.all(query.order_by(*(part.desc() for part in _KEY)).limit(limit + 1))
    page, next_cursor = cut_page(
        rows, limit, lambda row: (int(row.written_to), row.last_message_at, row.address)
    )
    return Page[Contact](items=list(map(_show, page)), next_cursor=next_cursor)


def _show(row: Row) -> Contact:
    return Contact(
        address=row.address,
        name=row.name,
        written_to=row.written_to,
        last_message_at=rfc3339(row.last_message_at),
    )
