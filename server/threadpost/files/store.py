"""Where the bytes are kept. Every method blocks, so call them off the event loop."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Protocol

from threadpost.core.durable_files import replacing, sync_folder
from threadpost.core.errors import SetupError
from threadpost.core.settings import Settings

CHUNK_BYTES = 256 * 1024


class BlobStore(Protocol):
    """A failure is an OSError, and a FileNotFoundError only for a key that is absent."""

    def put(self, key: str, content: IO[bytes]) -> None:
        """The bytes are durable when this returns. A key always names the same bytes."""

    def read(self, key: str, start: int, length: int) -> Iterator[bytes]: ...

    def delete(self, key: str) -> None:
        """Does nothing if the key is absent."""


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / key

    def put(self, key: str, content: IO[bytes]) -> None:
        path = self._path(key)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                shutil.copyfileobj(content, file, CHUNK_BYTES)
        # Whoever made these entries may not have synced them yet.
        for folder in path.parents[:3]:
            sync_folder(folder)

    def read(self, key: str, start: int, length: int) -> Iterator[bytes]:
        with self._path(key).open("rb") as file:
            file.seek(start)
            while length and (chunk := file.read(min(length, CHUNK_BYTES))):
                length -= len(chunk)
                yield chunk

    def delete(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)


def open_blob_store(settings: Settings) -> BlobStore:
    place = settings.blob_url or "blobs"
    if place.lower().startswith("s3://"):
        from threadpost.files.s3 import S3Store  # boto3 costs memory

        return S3Store(place)
    if ":/" in place:
        raise SetupError("The setting blob_url is a folder, or looks like s3://bucket/prefix.")
    return FolderStore(settings.data_dir / place)
