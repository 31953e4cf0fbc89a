"""This Domain's own signing key, and the ones that it has retired (9.5)."""

import base64
import json
from pathlib import Path

from nacl.signing import SigningKey

from threadpost.core.durable_files import replacing
from threadpost.core.errors import SetupError
from threadpost.protocol.descriptor import KEY_RETIREMENT, MAX_PREVIOUS_KEYS
from threadpost.protocol.signature import public_key_of

KEY_FILE = "signing.key"
RETIRED_KEYS_FILE = "retired-keys.json"


class Keyring:
    """Follows the files in the data folder, so that a rotation reaches running processes."""

    def __init__(self, data_dir: Path) -> None:
        self._key_file = data_dir / KEY_FILE
        self._retired_file = data_dir / RETIRED_KEYS_FILE
        self._loaded: tuple[bytes, SigningKey] | None = None

    def signing_key(self) -> SigningKey:
        try:
            seed = self._key_file.read_bytes()
            if self._loaded is None or self._loaded[0] != seed:
                self._loaded = seed, SigningKey(base64.b64decode(seed))
        except (FileNotFoundError, ValueError):
            remedy = "Restore it from a backup, or delete it and run `threadpost key rotate`."
            raise SetupError(f"{self._key_file} is missing or damaged. {remedy}") from None
        return self._loaded[1]

    def retired_keys(self, now: int) -> dict[str, int]:
        """Public keys that are still good, each with the time of its retirement."""
        if not self._retired_file.exists():
            return {}
        retired: dict[str, int] = json.loads(self._retired_file.read_bytes())
        return {key: at for key, at in retired.items() if now < at + KEY_RETIREMENT}

    def rotate(self, now: int, key: SigningKey | None = None) -> str:
        """Take a new key, and return its public half. The old one is listed before it goes."""
        if self._key_file.exists():
            retired = self.retired_keys(now) | {public_key_of(self.signing_key()): now}
            with replacing(self._retired_file) as file:
                file.write(json.dumps(dict(list(retired.items())[-MAX_PREVIOUS_KEYS:])).encode())
        key = key or SigningKey.generate()
        with replacing(self._key_file) as file:
            file.write(base64.b64encode(bytes(key)) + b"\n")
        return public_key_of(key)
