"""How much the blob store holds."""

from sqlalchemy import func, select

from threadpost.admin.schemas import Storage
from threadpost.core.transaction import Transaction
from threadpost.files.tables import files


def measure_storage(tx: Transaction, sha256: str | None = None) -> Storage:
    distinct = select(files.c.sha256, files.c.size).distinct()
    if sha256 is not None:
        distinct = distinct.where(files.c.sha256 == sha256)
    count, size = tx.execute(select(func.count(), func.sum(distinct.subquery().c.size))).one()
    return Storage(blobs=count, bytes=size or 0)
