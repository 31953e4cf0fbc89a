"""What a Domain says about itself (4.1, 4.2)."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt

from threadpost.core.addresses import DomainName
from threadpost.core.clock import HOUR
from threadpost.core.settings import MIB
from threadpost.protocol.signature import decode_tagged

DESCRIPTOR_PATH = "/.well-known/webmail-federation"
INBOUND_PATH = "/api/v1/federation/inbound"
BATCH_PATH = "/api/v1/federation/batch"

MAIL_VERSION = "0.2"
VERSIONS = (MAIL_VERSION, "0.3")
MAX_DESCRIPTOR_BYTES = 65_536
MAX_PREVIOUS_KEYS = 4
KEY_RETIREMENT = 48 * HOUR


def host_of(domain: str) -> str:
    return f"webmail.{domain}"


def _check_key(text: str) -> str:
    decode_tagged(text, 32)
    return text


PublicKey = Annotated[str, AfterValidator(_check_key)]


class Descriptor(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)

    domain: DomainName
    public_key: PublicKey
    previous_public_keys: list[PublicKey] = Field(default=[], max_length=MAX_PREVIOUS_KEYS)
    versions: list[str] = Field(min_length=1)
    registrar: bool = False
    chat: bool = False
    calendar: bool = False
    max_envelope_bytes: PositiveInt = 10 * MIB
    max_attachment_bytes: PositiveInt = 25 * MIB
    extensions: list[str] = []

    def offers(self, ability: str) -> bool:
        """An extension, or one of `registrar`, `chat` and `calendar`."""
        flags = {"registrar": self.registrar, "chat": self.chat, "calendar": self.calendar}
        return flags.get(ability, ability in self.extensions)
