"""Taking in files, from a person or a peer, before the message that will hold them."""

import asyncio
import hashlib
from collections.abc import Callable, Sequence
from typing import IO, NamedTuple

from threadpost.core.database import Database
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.files.holds import UPLOAD, File, reserve
from threadpost.files.names import safe_media_type, safe_name
from threadpost.files.store import CHUNK_BYTES, BlobStore

Hold = Callable[[Transaction, File], File]

_PUTS_AT_ONCE = 4


class Incoming(NamedTuple):
    content: IO[bytes]
    name: str
    media_type: str


def describe_file(
    content: IO[bytes], name: str, media_type: str, uploader_id: int | None, now: int
) -> File:
    """Reads all of `content`, and rewinds it."""
    content.seek(0)
    digest = hashlib.sha256()
    while chunk := content.read(CHUNK_BYTES):
        digest.update(chunk)
    size, file_id = content.tell(), new_uuid(now)
    content.seek(0)
    details = (safe_name(name), safe_media_type(media_type), size, digest.hexdigest())
    return File(file_id, UPLOAD, uploader_id, file_id, *details, key="")


async def stage_all(
    db: Database,
    store: BlobStore,
    incoming: Sequence[Incoming],
    uploader_id: int | None = None,
    hold: Hold = reserve,
) -> list[File]:
    """When this returns, the bytes are on disk and are held for a day."""
    if not incoming:
        return []
    describing = (describe_file(*one, uploader_id, db.clock.now()) for one in incoming)
    described = await asyncio.to_thread(list[File], describing)
    files = await db.write(_hold_all, described, hold)
    turns = asyncio.Semaphore(_PUTS_AT_ONCE)

    async def put(file: File, one: Incoming) -> None:
        async with turns:
            await asyncio.to_thread(store.put, file.key, one.content)

    await asyncio.gather(*map(put, files, incoming))
    return files


def _hold_all(tx: Transaction, files: list[File], hold: Hold) -> list[File]:
    """Blobs are locked in the order of their hashes, as when they are released."""
    held = {file.id: hold(tx, file) for file in sorted(files, key=lambda file: file.sha256)}
    return [held[file.id] for file in files]
