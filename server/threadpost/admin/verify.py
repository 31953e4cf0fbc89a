"""Checking everything that is stored: the database's pages, its invariants, and each file."""

import hashlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from sqlalchemy import func, select, text

from threadpost.admin.invariants import find_faults
from threadpost.admin.progress import Progress
from threadpost.core.database import Database
from threadpost.core.transaction import Transaction
from threadpost.files.holds import UPLOAD
from threadpost.files.store import BlobStore
from threadpost.files.tables import blobs, files

_BLOBS = select(blobs.c.key, blobs.c.sha256, func.max(files.c.size)).join_from(blobs, files)
_BLOBS = _BLOBS.group_by(blobs.c.sha256, blobs.c.key).order_by(blobs.c.sha256)
# An upload's row is written before its bytes, so only these are sure to be stored.
_ATTACHED = _BLOBS.where(files.c.holder != UPLOAD)


class Blob(NamedTuple):
    key: str
    sha256: str
    size: int


def list_blobs(tx: Transaction, *, uploads_too: bool = False) -> list[Blob]:
    return [Blob(*row) for row in tx.execute(_BLOBS if uploads_too else _ATTACHED)]


def verify(db: Database, store: BlobStore, progress: Progress) -> Iterator[str]:
    """Each fault. It changes nothing, and the Domain may be running."""
    with db.snapshot() as tx:
        if damage := find_damage(tx):
            yield from damage
            return
        yield from find_faults(tx)
        stored = list_blobs(tx)
    for done, blob in enumerate(stored, 1):
        if (fault := check_blob(store, blob)) and is_still_attached(db, blob):
            yield fault
        progress("Checking files", done, len(stored))


def find_damage(tx: Transaction) -> list[str]:
    """PostgreSQL keeps its own pages and keys in order."""
    if tx.on_postgres:
        return []
    pages = [row[0] for row in tx.execute(text("PRAGMA integrity_check")) if row[0] != "ok"]
    keys = tx.execute(text("PRAGMA foreign_key_check"))
    orphans = {f"a row of {row[0]} names one that {row[2]} lacks" for row in keys}
    return [f"database: {fault}" for fault in [*pages, *sorted(orphans)]]


def check_blob(store: BlobStore, blob: Blob, copy: IO[bytes] | None = None) -> str | None:
    """What is wrong with it, if anything."""
    digest = hashlib.sha256()
    try:
        for chunk in store.read(blob.key, 0, blob.size):
            digest.update(chunk)
            if copy is not None:
                copy.write(chunk)
    except FileNotFoundError:
        return f"file {blob.key}: it is missing"
    return None if digest.hexdigest() == blob.sha256 else f"file {blob.key}: it is damaged"


def is_still_attached(db: Database, blob: Blob) -> bool:
    """Someone may have deleted it since it was listed."""
    this = (blobs.c.sha256 == blob.sha256) & (blobs.c.key == blob.key)
    with db.snapshot() as tx:
        return tx.first(_ATTACHED.where(this)) is not None
