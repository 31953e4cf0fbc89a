"""A search within a small folder or shelf need not look at the matches that lie outside it."""

from collections.abc import Sequence

from sqlalchemy import Select, select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.filed import is_filed, shelf_of
from threadpost.mailbox.search.query import Filed, Query
from threadpost.mailbox.search.tables import entries
from threadpost.threads.tables import shelves, views

_FEW = 400
_ENTRIES = Prepared(select(entries.c.id).where(among(entries.c.thread_id, "threads")))


def find_few_entries(tx: Transaction, account_id: int, parts: Sequence[Query]) -> list[int] | None:
    """Some entries that include every match, or None if the search names no few threads."""
    for part in parts:
        if (query := _threads_in(account_id, part)) is not None:
            ids = list(tx.execute(query.limit(_FEW + 1)).scalars())
            if len(ids) <= _FEW:
                return [row.id for row in tx.all(_ENTRIES, threads=ids)]
    return None


def _threads_in(account_id: int, part: Query) -> Select[int] | None:
    if shelf := shelf_of(part):
        return select(shelves.c.thread_id).filter_by(account_id=account_id, shelf=shelf)
    if isinstance(part, Filed) and part.value not in ("anywhere", "muted"):
        return select(views.c.thread_id).where(views.c.account_id == account_id, is_filed(part))
    return None
