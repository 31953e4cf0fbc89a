"""Request signatures (6.1, 6.2)."""

import base64
import secrets
from collections.abc import Iterable
from email.utils import formatdate
from typing import NamedTuple

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from threadpost.core.clock import MINUTE, SECOND

DATE_WINDOW = 5 * MINUTE
NONCE_MEMORY = 10 * MINUTE
MAX_NONCE_LENGTH = 64

_PREFIX = "ed25519:"


class SignedHeaders(NamedTuple):
    version: str
    sender: str
    nonce: str
    date: str

    def covering(self, body: bytes) -> bytes:
        return "\n".join([*self, ""]).encode("latin-1") + body


def encode_tagged(raw: bytes) -> str:
    return _PREFIX + base64.b64encode(raw).decode()


def decode_tagged(text: str, length: int) -> bytes:
    """The bytes of a key or a signature, or ValueError."""
    raw = base64.b64decode(text.removeprefix(_PREFIX), validate=True)
    if not text.startswith(_PREFIX) or len(raw) != length:
        raise ValueError(f"is not {_PREFIX} and the base64 of {length} bytes")
    return raw


def public_key_of(key: SigningKey) -> str:
    return encode_tagged(bytes(key.verify_key))


def sign(key: SigningKey, version: str, sender: str, now: int, body: bytes) -> dict[str, str]:
    """The headers of one attempt."""
    date = formatdate(now // SECOND, usegmt=True)
    signed = SignedHeaders(version, sender, secrets.token_urlsafe(16), date)
    return {
        "Content-Type": "application/json; charset=utf-8",
        "Date": date,
        "X-Federation-Version": version,
        "X-Federation-Sender": sender,
        "X-Federation-Nonce": signed.nonce,
        "X-Federation-Signature": encode_tagged(key.sign(signed.covering(body)).signature),
    }


def verifies(
    public_keys: Iterable[str], signature: bytes, headers: SignedHeaders, body: bytes
) -> bool:
    signed = signature + headers.covering(body)
    for public_key in public_keys:
        try:
            VerifyKey(decode_tagged(public_key, 32)).verify(signed)
        except BadSignatureError:
            continue
        return True
    return False
