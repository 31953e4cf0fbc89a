"""The folders, with their counts."""

from collections.abc import Iterable

from sqlalchemy import bindparam, select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.mailbox.schemas import CountedId, Folder
from threadpost.threads.tables import folder_counts

_COUNTS = Prepared(
    select(folder_counts).where(
        folder_counts.c.account_id == bindparam("account_id"),
        among(folder_counts.c.folder, "names"),
    )
)


def find_counts(tx: Transaction, account_id: int, names: list[str]) -> dict[str, dict[str, int]]:
    """The `total` and `unread` of each folder or shelf."""
    rows = tx.all(_COUNTS, account_id=account_id, names=names)
    counts = {name: {"total": 0, "unread": 0} for name in names}
    return counts | {row.folder: {"total": row.total, "unread": row.unread} for row in rows}


def list_folders(tx: Transaction, account_id: int, ids: Iterable[CountedId]) -> list[Folder]:
    counts = find_counts(tx, account_id, list(ids))
    return [Folder(id=name, name=name.capitalize(), **counts[name]) for name in counts]
