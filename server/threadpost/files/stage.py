"""Taking in a file, from a person or a peer, before the message that will hold it."""

import asyncio
import hashlib
from collections.abc import Callable
from typing import IO

from threadpost.core.database import Database
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.files.holds import UPLOAD, File, reserve
from threadpost.files.names import safe_media_type, safe_name
from threadpost.files.store import CHUNK_BYTES, BlobStore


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


async def stage(
    db: Database,
    store: BlobStore,
    content: IO[bytes],
    name: str,
    media_type: str,
    uploader_id: int | None = None,
    hold: Callable[[Transaction, File], File] = reserve,
) -> File:
    """When this returns, the bytes are on disk and are held for a day."""
    now = db.clock.now()
    described = await asyncio.to_thread(describe_file, content, name, media_type, uploader_id, now)
    file = await db.write(hold, described)
    await asyncio.to_thread(store.put, file.key, content)
    return file
