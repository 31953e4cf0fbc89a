"""What counts against a person's quota, and taking an upload within it."""

from sqlalchemy import func, select

from threadpost.accounts.tables import accounts
from threadpost.core.transaction import Transaction
from threadpost.files.holds import UPLOAD, File, reserve
from threadpost.files.tables import files
from threadpost.mailbox.schemas import Storage
from threadpost.threads.quota import Quota, stored_bytes


def measure_storage(tx: Transaction, account_id: int) -> Storage:
    used = stored_bytes(tx, [account_id])[account_id] + _uploaded_bytes(tx, account_id)
    return Storage(used_bytes=used, quota_bytes=tx.settings.quota_bytes or None)


def reserve_within_quota(tx: Transaction, file: File) -> File:
    assert file.holder_id is not None
    # Uploads take turns, or several at once would each find the same room.
    uploader = select(accounts.c.id).where(accounts.c.id == file.holder_id)
    tx.execute(uploader.with_for_update(key_share=True))
    size = _uploaded_bytes(tx, file.holder_id) + file.size
    Quota(tx, [file.holder_id]).spend(file.holder_id, size)
    return reserve(tx, file)


def _uploaded_bytes(tx: Transaction, account_id: int) -> int:
    theirs = (files.c.holder == UPLOAD) & (files.c.holder_id == account_id)
    return int(tx.scalar(select(func.sum(files.c.size)).where(theirs)) or 0)
