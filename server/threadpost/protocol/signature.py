"""Request signatures (6.1, 6.2).

PyNaCl's classes copy a message several times while they hold Python's lock, which for a large file
stalls every request. So libsodium is called through PyNaCl's binding, on one buffer, in place:
the signature, and then what it signs.
"""

import base64
import secrets
from collections.abc import Iterable, Sized
from datetime import UTC
from email.utils import formatdate, parsedate_to_datetime
from typing import IO, NamedTuple, Protocol, SupportsBytes

from nacl._sodium import ffi, lib  # type: ignore[import-not-found]
from nacl.signing import SigningKey

from threadpost.core.clock import MINUTE, SECOND, from_datetime

DATE_WINDOW = 5 * MINUTE
NONCE_MEMORY = 10 * MINUTE
MAX_NONCE_LENGTH = 64
SIGNATURE_BYTES = 64

_PREFIX = "ed25519:"
_PIECE_BYTES = 64 * 1024


class Piece(Sized, SupportsBytes, Protocol):
    """Part of a body: bytes, or something that blocks while it reads them."""


class SignedHeaders(NamedTuple):
    version: str
    sender: str
    nonce: str
    date: str

    def __bytes__(self) -> bytes:
        return "\n".join([*self, ""]).encode("latin-1")


def encode_tagged(raw: bytes) -> str:
    return _PREFIX + base64.b64encode(raw).decode()


def decode_tagged(text: str, length: int) -> bytes:
    """The bytes of a key or a signature, or ValueError."""
    raw = base64.b64decode(text.removeprefix(_PREFIX), validate=True)
    if not text.startswith(_PREFIX) or len(raw) != length:
        raise ValueError(f"is not {_PREFIX} and the base64 of {length} bytes")
    return raw


def read_date(text: str) -> int:
    """An HTTP date, which is in GMT even where it names no zone. Or ValueError."""
    try:
        date = parsedate_to_datetime(text)
    except OverflowError:
        raise ValueError("is not a date") from None
    return from_datetime(date.replace(tzinfo=date.tzinfo or UTC))


def public_key_of(key: SigningKey) -> str:
    return encode_tagged(bytes(key.verify_key))


def sign(key: SigningKey, version: str, sender: str, now: int, *body: Piece) -> dict[str, str]:
    """The headers of one attempt."""
    date = formatdate(now // SECOND, usegmt=True)
    headers = SignedHeaders(version, sender, secrets.token_urlsafe(16), date)
    signed = bytearray(SIGNATURE_BYTES)
    for piece in (headers, *body):
        signed += bytes(piece)
    whole, secret = ffi.from_buffer(signed), bytes(key) + bytes(key.verify_key)
    lib.crypto_sign(whole, ffi.NULL, whole + SIGNATURE_BYTES, len(whole) - SIGNATURE_BYTES, secret)
    return {
        "Content-Type": "application/json; charset=utf-8",
        "Date": date,
        "X-Federation-Version": version,
        "X-Federation-Sender": sender,
        "X-Federation-Nonce": headers.nonce,
        "X-Federation-Signature": encode_tagged(bytes(signed[:SIGNATURE_BYTES])),
    }


def read_if_signed(
    public_keys: Iterable[str], signature: bytes, headers: SignedHeaders, body: IO[bytes]
) -> memoryview | None:
    """All of `body`, if one of the keys signed it."""
    signed = bytearray(signature + bytes(headers))
    start = len(signed)
    body.seek(0)
    while piece := body.read(_PIECE_BYTES):
        signed += piece
    whole = ffi.from_buffer(signed)
    for key in public_keys:
        if lib.crypto_sign_open(ffi.NULL, ffi.NULL, whole, len(whole), decode_tagged(key, 32)) == 0:
            return memoryview(signed)[start:]
    return None
