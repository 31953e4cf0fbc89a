"""Keys and signatures as they are written on the wire (4.2, 6.2)."""

from base64 import b64decode, b64encode

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

PREFIX = "ed25519:"
SIGNED_HEADERS = ("x-federation-version", "x-federation-sender", "x-federation-nonce", "date")


def public_key(key: SigningKey) -> str:
    return _spell(bytes(key.verify_key))


def sign(key: SigningKey, headers: dict[str, str], body: bytes) -> str:
    return _spell(key.sign(_signed_bytes(headers, body)).signature)


def is_signed_by(public: str, headers: dict[str, str], body: bytes) -> bool:
    signature = _read(headers["x-federation-signature"])
    try:
        VerifyKey(_read(public)).verify(_signed_bytes(headers, body), signature)
    except BadSignatureError:
        return False
    return True


def _signed_bytes(headers: dict[str, str], body: bytes) -> bytes:
    return b"\n".join([*(headers.get(name, "").encode() for name in SIGNED_HEADERS), body])


def _spell(raw: bytes) -> str:
    return PREFIX + b64encode(raw).decode()


def _read(text: str) -> bytes:
    return b64decode(text.removeprefix(PREFIX), validate=True)
