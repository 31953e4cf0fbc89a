"""The folders, with their counts."""

from typing import get_args

from sqlalchemy import bindparam, select

from threadpost.core.transaction import Transaction
from threadpost.mailbox.schemas import Folder, FolderId
from threadpost.threads.tables import folder_counts

_COUNTS = select(folder_counts).where(folder_counts.c.account_id == bindparam("account_id"))


def list_folders(tx: Transaction, account_id: int) -> list[Folder]:
    counts = {row.folder: (row.total, row.unread) for row in tx.all(_COUNTS, account_id=account_id)}
    folders = []
    for folder in get_args(FolderId):
        total, unread = counts.get(folder, (0, 0))
        folders.append(Folder(id=folder, name=folder.capitalize(), total=total, unread=unread))
    return folders
