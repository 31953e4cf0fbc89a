"""The mail that waited in a mailbox which has moved, as mbox (8.5)."""

from collections.abc import Iterator

from threadpost.accounts.links import read_link
from threadpost.core.clock import HOUR
from threadpost.core.database import Database
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Transaction
from threadpost.files.store import BlobStore
from threadpost.mailbox.archive.exporting import as_mbox, list_exportable
from threadpost.registrar.purposes import DOWNLOAD


async def waiting_mail(db: Database, store: BlobStore, token: str) -> Iterator[bytes]:
    account_id = await db.write(_admit, token)
    return as_mbox(db, store, account_id, await db.read_at_length(list_exportable, account_id))


def _admit(tx: Transaction, token: str) -> int:
    """The link is never used up, since a download can break off."""
    account_id = read_link(tx, token, DOWNLOAD).owner
    spend(tx, [Limit(f"download {account_id}", 10, HOUR, "downloads in an hour")])
    return account_id
