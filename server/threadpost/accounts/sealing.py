"""Secrets that must be read back, and that a copy of the database alone must not reveal.

Their key has a file of its own, since the signing key may be rotated or thrown away.
"""

import hashlib

from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

from threadpost.core.settings import Settings

SEALING_KEY_FILE = "sealing.key"


def seal(settings: Settings, secret: str) -> bytes:
    return bytes(_box(settings).encrypt(secret.encode()))


def unseal(settings: Settings, sealed: bytes) -> str:
    try:
        return _box(settings).decrypt(sealed).decode()
    except CryptoError:
        remedy = "Copy it from the Domain's other machine, or from a backup."
        raise OSError(f"{SEALING_KEY_FILE} does not fit this database. {remedy}") from None


def _box(settings: Settings) -> SecretBox:
    key = (settings.data_dir / SEALING_KEY_FILE).read_bytes().strip()
    return SecretBox(hashlib.sha256(key).digest())
