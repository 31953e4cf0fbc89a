"""The storage quota. It refuses what a person writes or uploads, and never mail that arrives."""

from collections.abc import Iterable

from sqlalchemy import func, select

from threadpost.core.errors import Problem
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.threads.tables import folder_counts

_STORED = Prepared(
    select(folder_counts.c.account_id, func.sum(folder_counts.c.size))
    .where(among(folder_counts.c.account_id, "accounts"))
    .group_by(folder_counts.c.account_id)
)


def stored_bytes(tx: Transaction, account_ids: Iterable[int]) -> dict[int, int]:
    """In threads and drafts. A thread counts in full for each person who holds it."""
    stored = dict.fromkeys(account_ids, 0)
    return stored | {key: int(size) for key, size in tx.all(_STORED, accounts=list(stored))}


class Quota:
    """The room that some accounts have left, for one transaction."""

    def __init__(self, tx: Transaction, account_ids: Iterable[int]) -> None:
        self._most = tx.settings.quota_bytes
        self._used = stored_bytes(tx, account_ids) if self._most else {}

    def spend(self, account_id: int, size: int) -> None:
        if self._most and size > 0:
            self._used[account_id] += size
            if self._used[account_id] > self._most:
                detail = (
                    f"That would take your storage to {self._used[account_id]} bytes, and your "
                    f"quota is {self._most}. Delete some mail, and empty the Trash."
                )
                raise Problem(413, "quota_exceeded", detail)
