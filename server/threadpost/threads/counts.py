"""Folder counts, which are kept rather than recounted."""

from collections.abc import Iterable

from sqlalchemy import text

from threadpost.core.transaction import Transaction
from threadpost.threads.views import SENT, View

_ADD = text("""
    INSERT INTO folder_counts (account_id, folder, total, unread, size)
    VALUES (:account_id, :folder, :total, :unread, :size)
    ON CONFLICT (account_id, folder) DO UPDATE SET
        total = folder_counts.total + :total,
        unread = folder_counts.unread + :unread,
        size = folder_counts.size + :size
""")

Tally = dict[tuple[int, str], tuple[int, int, int]]
"""From an account and a folder to its total, unread and size."""


def counted_in(view: View) -> list[str]:
    """Its folder, and each list that it also shows in."""
    return [view.folder, SENT] if view.in_sent else [view.folder]


def tally(added: Iterable[View], removed: Iterable[View] = ()) -> Tally:
    sums: Tally = {}
    for sign, some in ((1, added), (-1, removed)):
        for view in some:
            for folder in counted_in(view):
                key = view.account_id, folder
                total, unread, size = sums.get(key, (0, 0, 0))
                sums[key] = total + sign, unread + sign * view.unread, size + sign * view.size
    return {key: numbers for key, numbers in sums.items() if any(numbers)}


def adjust_counts(tx: Transaction, added: Iterable[View], removed: Iterable[View]) -> None:
    rows = [
        {"account_id": account_id, "folder": folder, "total": total, "unread": unread, "size": size}
        for (account_id, folder), (total, unread, size) in sorted(tally(added, removed).items())
    ]
    tx.execute_each(_ADD, rows)
