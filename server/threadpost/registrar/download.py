"""The mail that waited in a mailbox which has moved, as mbox (8.5)."""

import tempfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from threadpost.accounts.links import read_link
from threadpost.core.clock import HOUR
from threadpost.core.database import Database
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Transaction
from threadpost.files.store import CHUNK_BYTES, BlobStore
from threadpost.mailbox.archive.exporting import export_mailbox
from threadpost.registrar.purposes import DOWNLOAD


async def waiting_mail(db: Database, store: BlobStore, token: str) -> Iterator[bytes]:
    """It goes through a file, so that a slow reader holds no transaction open."""
    account_id = await db.write(_admit, token)
    return _read_out(await db.read_at_length(_write_out, store, account_id))


def _admit(tx: Transaction, token: str) -> int:
    """The link is never used up, since a download can break off."""
    account_id = read_link(tx, token, DOWNLOAD).owner
    spend(tx, [Limit(f"download {account_id}", 10, HOUR, "downloads in an hour")])
    return account_id


def _write_out(tx: Transaction, store: BlobStore, account_id: int) -> IO[bytes]:
    file = tempfile.TemporaryFile(dir=tx.settings.data_dir)  # noqa: SIM115
    file.writelines(export_mailbox(tx, store, account_id))
    return file


def _read_out(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, CHUNK_BYTES), b"")
