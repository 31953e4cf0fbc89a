"""What counts against a person's quota, and taking an upload within it."""

from sqlalchemy import func, select

from threadpost.accounts.people import lock_account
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
    lock_account(tx, file.holder_id)  # or several uploads at once would each find the same room
    size = _uploaded_bytes(tx, file.holder_id) + file.size
    Quota(tx, [file.holder_id]).spend(file.holder_id, size)
    return reserve(tx, file)


def _uploaded_bytes(tx: Transaction, account_id: int) -> int:
    theirs = (files.c.holder == UPLOAD) & (files.c.holder_id == account_id)
    return int(tx.scalar(select(func.sum(files.c.size)).where(theirs)) or 0)
