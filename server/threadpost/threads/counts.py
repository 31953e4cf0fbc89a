"""The counts of folders and shelves, which are kept rather than recounted."""

from collections.abc import Iterable, Sequence

from threadpost.core.transaction import Transaction
from threadpost.threads.shelves import reshelve, shelves_of
from threadpost.threads.tables import folder_counts
from threadpost.threads.views import KEPT_FOLDERS, SENT, View

DRAFTS = "drafts"
"""Counted like a folder, though it holds no threads."""


Tally = dict[tuple[int, str], tuple[int, int, int]]
"""From an account and a folder to its total, unread and size."""


def counted_in(view: View) -> list[str]:
    """Its folder, and each list that it also shows in."""
    if view.folder not in KEPT_FOLDERS:
        return [view.folder]
    return [view.folder, *[SENT] * view.in_sent, *shelves_of(view)]


def tally(added: Iterable[View], removed: Iterable[View] = ()) -> Tally:
    """A size counts in the folder alone, so that an account's sizes add up to its storage."""
    sums: Tally = {}
    for sign, some in ((1, added), (-1, removed)):
        for view in some:
            for folder in counted_in(view):
                key, weight = (view.account_id, folder), view.size * (folder == view.folder)
                total, unread, size = sums.get(key, (0, 0, 0))
                sums[key] = total + sign, unread + sign * view.unread, size + sign * weight
    return {key: numbers for key, numbers in sums.items() if any(numbers)}


def adjust_counts(tx: Transaction, added: Sequence[View], removed: Sequence[View]) -> None:
    """Call it whenever views are written. A changed view is both removed and added."""
    reshelve(tx, added, removed)
    add_to_counts(tx, tally(added, removed))


def add_to_counts(tx: Transaction, sums: Tally) -> None:
    rows = [
        {"account_id": account_id, "folder": folder, "total": total, "unread": unread, "size": size}
        for (account_id, folder), (total, unread, size) in sorted(sums.items())
    ]
    tx.add(folder_counts, rows)
