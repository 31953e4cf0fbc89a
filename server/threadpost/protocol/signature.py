"""Request signatures (6.1, 6.2).

PyNaCl's classes copy a message several times while they hold Python's lock, which for a large file
stalls every request. So libsodium is called through PyNaCl's binding, on one buffer, in place.
"""

import base64
import io
import secrets
import shutil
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
    signed = _lay_out(bytes(SIGNATURE_BYTES), headers)
    for piece in body:
        signed.write(bytes(piece))
    whole, secret = ffi.from_buffer(signed.getbuffer()), bytes(key) + bytes(key.verify_key)
    lib.crypto_sign(whole, ffi.NULL, whole + SIGNATURE_BYTES, len(whole) - SIGNATURE_BYTES, secret)
    return {
        "Content-Type": "application/json; charset=utf-8",
        "Date": date,
        "X-Federation-Version": version,
        "X-Federation-Sender": sender,
        "X-Federation-Nonce": headers.nonce,
        "X-Federation-Signature": encode_tagged(ffi.unpack(whole, SIGNATURE_BYTES)),
    }


def read_if_signed(
    public_keys: Iterable[str], signature: bytes, headers: SignedHeaders, body: IO[bytes]
) -> memoryview | None:
    """All of `body`, if one of the keys signed it."""
    signed = _lay_out(signature, headers)
    start = signed.tell()
    body.seek(0)
    shutil.copyfileobj(body, signed)
    whole = ffi.from_buffer(signed.getbuffer())
    for key in public_keys:
        if lib.crypto_sign_open(ffi.NULL, ffi.NULL, whole, len(whole), decode_tagged(key, 32)) == 0:
            return signed.getbuffer()[start:]
    return None


def _lay_out(signature: bytes, headers: SignedHeaders) -> io.BytesIO:
    """A signed message as libsodium has it, positioned where its body goes."""
    signed = io.BytesIO()
    signed.write(signature + bytes(headers))
    return signed
