"""The accounts, as an operator sees them."""

from collections.abc import Sequence

from sqlalchemy import select

from threadpost.accounts.schemas import Account
from threadpost.accounts.tables import accounts, addresses
from threadpost.core.clock import rfc3339
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction

_ADDRESSES = select(addresses).where(among(addresses.c.account_id, "ids"))


def list_accounts(
    tx: Transaction, limit: int, cursor: str | None = None, address: str | None = None
) -> Page[Account]:
    query = select(accounts).where(accounts.c.state != "deleted").order_by(accounts.c.address)
    if address is not None:
        query = query.where(accounts.c.address == address)
    if cursor is not None:
        query = query.where(accounts.c.address > read_cursor(cursor, str)[0])
    rows, after = cut_page(tx.all(query.limit(limit + 1)), limit, lambda row: (row.address,))
    return Page(items=_show(tx, rows), next_cursor=after)


def show_account(tx: Transaction, row: Row) -> Account:
    return _show(tx, [row])[0]


def _show(tx: Transaction, rows: Sequence[Row]) -> list[Account]:
    owned: dict[int, list[str]] = {row.id: [] for row in rows}
    for one in tx.all(_ADDRESSES, ids=list(owned)):
        owned[one.account_id].append(one.address)
    return [
        Account(
            address=row.address,
            name=row.name,
            state=row.state,
            aliases=sorted(set(owned[row.id]) - {row.address}),
            created_at=rfc3339(row.created_at),
        )
        for row in rows
    ]
