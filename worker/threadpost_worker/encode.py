"""A parcel as the bytes of its envelope, files included (7)."""

import asyncio
from base64 import b64encode

from pydantic_core import to_json

from threadpost.files.holds import File
from threadpost.files.store import BlobStore
from threadpost.peers.parcels import Parcel


async def encode(store: BlobStore, parcel: Parcel) -> bytes:
    if not parcel.files:
        return to_json(parcel.envelope | {"attachments": []})
    return await asyncio.to_thread(_encode_with_files, store, parcel)


def _encode_with_files(store: BlobStore, parcel: Parcel) -> bytes:
    """Base64 needs no escaping, so it is spliced in, which saves copying it through an encoder."""
    pieces = [to_json(parcel.envelope)[:-1], b',"attachments":[']
    for file in parcel.files:
        pieces += [to_json(_describe(file))[:-1], b',"data":"', *_base64(store, file), b'"}', b","]
    pieces[-1] = b"]}"
    return b"".join(pieces)


def _describe(file: File) -> dict[str, object]:
    return {
        "federation_id": file.federation_id,
        "file_name": file.name,
        "mime_type": file.media_type,
        "file_size": file.size,
        "hash_sha256_hex": file.sha256,
    }


def _base64(store: BlobStore, file: File) -> list[bytes]:
    """In pieces, so that other threads get their turn."""
    pieces, rest = [], b""
    for chunk in store.read(file.key, 0, file.size):
        rest += chunk
        whole = len(rest) - len(rest) % 3
        pieces.append(b64encode(rest[:whole]))
        rest = rest[whole:]
    return [*pieces, b64encode(rest)]
