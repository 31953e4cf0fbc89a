"""Who holds which file. A blob is erased once nothing holds it."""

import secrets
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, exists, select, text

from threadpost.core.clock import DAY
from threadpost.core.ids import new_uuid
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.files.tables import blobs, files
from threadpost.outbox.jobs import Job, enqueue

UPLOAD = "upload"
"""The holder of a file that is not attached yet. Its id is the uploader's, or None for a peer."""
DRAFT = "draft"
"""Its id is the author's, and the draft lists its own files."""
OWN_HOLDERS = (UPLOAD, DRAFT)
UPLOAD_LIFETIME = DAY
ERASE_BLOB = "erase_blob"


class File(NamedTuple):
    id: str
    holder: str
    holder_id: int | None
    federation_id: str
    name: str
    media_type: str
    size: int
    sha256: str
    key: str
    """Where the blob store has it."""


_SELECT = select(*(files.c[name] for name in File._fields[:-1]), blobs.c.key).join_from(
    files, blobs
)
_BY_ID = _SELECT.where(among(files.c.id, "ids"))
_is_held = (files.c.holder == bindparam("holder")) & among(files.c.holder_id, "ids")
_BY_HOLDER = Prepared(_SELECT.where(_is_held).order_by(files.c.position))
# The update changes nothing, but locks the row against a release that is under way.
_RESERVE = text("""
    INSERT INTO blobs (sha256, key) VALUES (:sha256, :key)
    ON CONFLICT (sha256) DO UPDATE SET key = blobs.key RETURNING key
""")


def find_files(tx: Transaction, ids: list[str]) -> dict[str, File]:
    return {row.id: File(*row) for row in tx.all(_BY_ID, ids=ids)} if ids else {}


def files_held_by(tx: Transaction, holder: str, holder_ids: list[int]) -> dict[int, list[File]]:
    held: dict[int, list[File]] = {}
    for row in tx.all(_BY_HOLDER, holder=holder, ids=holder_ids) if holder_ids else ():
        held.setdefault(row.holder_id, []).append(File(*row))
    return held


def reserve(tx: Transaction, file: File) -> File:
    """Hold a blob before its bytes are written, so that a crash leaves none unaccounted for."""
    key = tx.scalar(_RESERVE, sha256=file.sha256, key=f"{file.sha256}-{secrets.token_hex(4)}")
    _insert(tx, [file])
    return file._replace(key=key)


def attach(tx: Transaction, given: Sequence[File], holder: str, holder_id: int) -> list[File]:
    """An upload moves to its holder and keeps its id. A file that is held already is copied."""
    if not given:
        return []
    uploads = [file.id for file in given if file.holder == UPLOAD]
    taken = files.delete().where(files.c.id.in_(uploads), files.c.holder == UPLOAD)
    moved = set(tx.execute(taken.returning(files.c.id)).scalars())
    held = [
        file._replace(
            id=file.id if file.id in moved else new_uuid(tx.now), holder=holder, holder_id=holder_id
        )
        for file in given
    ]
    _insert(tx, held)
    return held


def _insert(tx: Transaction, held: Iterable[File]) -> None:
    rows = [
        {name: getattr(file, name) for name in File._fields[:-1]}
        | {"position": position, "created_at": tx.now}
        for position, file in enumerate(held)
    ]
    tx.insert(files, rows)


def release(tx: Transaction, which: ColumnElement[bool]) -> None:
    """Drop the chosen rows of `files`, and have the blobs that nothing else holds erased."""
    hashes = tx.execute(files.delete().where(which).returning(files.c.sha256)).scalars().all()
    for sha256 in sorted(set(hashes)):
        this = blobs.c.sha256 == sha256
        key = tx.scalar(select(blobs.c.key).where(this).with_for_update())
        if tx.execute(
            blobs.delete().where(this, ~exists().where(files.c.sha256 == sha256))
        ).rowcount:
            enqueue(tx, [Job(ERASE_BLOB, "files", {"key": key})])


def release_unattached(tx: Transaction, staged: Sequence[File]) -> None:
    if staged:
        release(tx, (files.c.holder == UPLOAD) & files.c.id.in_([file.id for file in staged]))


def release_stale_uploads(tx: Transaction) -> None:
    release(tx, (files.c.holder == UPLOAD) & (files.c.created_at < tx.now - UPLOAD_LIFETIME))
