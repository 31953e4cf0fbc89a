"""A parcel as the pieces of its envelope, files included (7)."""

from dataclasses import dataclass

from pybase64 import b64encode
from pydantic_core import to_json

from threadpost.files.holds import File
from threadpost.files.store import BlobStore
from threadpost.peers.parcels import Parcel
from threadpost.protocol.signature import Piece

_STRETCH_BYTES = 3 * 256 * 1024  # a multiple of 3, so that only a file's last stretch is padded


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Part of a file in base64. It stays in the store until it is wanted, and is not kept."""

    store: BlobStore
    key: str
    start: int
    length: int

    def __len__(self) -> int:
        return (self.length + 2) // 3 * 4

    def __bytes__(self) -> bytes:
        content = b"".join(self.store.read(self.key, self.start, self.length))
        if len(content) != self.length:
            raise OSError(f"The stored file {self.key} is cut short.")
        return b64encode(content)


def encode(store: BlobStore, parcel: Parcel) -> list[Piece]:
    """Base64 needs no escaping, so it is spliced in."""
    if not parcel.files:
        return [to_json(parcel.envelope | {"attachments": []})]
    pieces: list[Piece] = [to_json(parcel.envelope)[:-1], b',"attachments":[']
    for file in parcel.files:
        pieces += [to_json(_describe(file))[:-1] + b',"data":"', *_stretches(store, file), b'"},']
    pieces[-1] = b'"}]}'
    return pieces


def _describe(file: File) -> dict[str, object]:
    return {
        "federation_id": file.federation_id,
        "file_name": file.name,
        "mime_type": file.media_type,
        "file_size": file.size,
        "hash_sha256_hex": file.sha256,
    }


def _stretches(store: BlobStore, file: File) -> list[_Stretch]:
    return [
        _Stretch(store, file.key, start, min(_STRETCH_BYTES, file.size - start))
        for start in range(0, file.size, _STRETCH_BYTES)
    ]
