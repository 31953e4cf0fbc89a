"""The accounts, as an operator sees them."""

from sqlalchemy import select

from threadpost.accounts.people import aliases_of
from threadpost.accounts.schemas import Account
from threadpost.accounts.tables import accounts
from threadpost.core.clock import rfc3339
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.transaction import Row, Transaction


def list_accounts(
    tx: Transaction, limit: int, cursor: str | None = None, address: str | None = None
) -> Page[Account]:
    query = select(accounts).where(accounts.c.state != "deleted").order_by(accounts.c.address)
    if address is not None:
        query = query.where(accounts.c.address == address)
    if cursor is not None:
        query = query.where(accounts.c.address > read_cursor(cursor, str)[0])
    rows, after = cut_page(tx.all(query.limit(limit + 1)), limit, lambda row: (row.address,))
    return Page(items=[show_account(tx, row) for row in rows], next_cursor=after)


def show_account(tx: Transaction, row: Row) -> Account:
    return Account(
        address=row.address,
        name=row.name,
        state=row.state,
        aliases=aliases_of(tx, row.id, row.address),
        created_at=rfc3339(row.created_at),
    )
