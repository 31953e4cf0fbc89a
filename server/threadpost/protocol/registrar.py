"""What Registrars are asked, and what they answer (8)."""

import hashlib
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from threadpost.core.addresses import Address
from threadpost.protocol.roster import Change
from threadpost.protocol.wire import Wire, WireId, wire_text

RESOLVE_PATH = "/api/v1/registrar/resolve"
LOOKUP_PATH = "/api/v1/registrar/lookup"
PENDING_PATH = "/api/v1/registrar/pending-shadows"
CLAIMED_PATH = "/api/v1/registrar/claimed"
RELEASE_PATH = "/api/v1/registrar/release"
CLAIM_PATH = "/api/v1/federation/claim-by-real-email"

MAX_REQUEST_BYTES = 8192


def hash_of(address: str) -> str:
    return hashlib.sha256(address.encode()).hexdigest()


class Question(Wire):
    version: str


class Resolve(Question):
    address: Address


class ByHash(Question):
    hash: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]


class Canonical(Wire):
    """Where an External address gets its mail."""

    canonical: Address
    waiting: bool = False
    """It is a mailbox that nobody has claimed yet."""


def move_of(moves: Mapping[str, Canonical]) -> Change:
    """A sponsor's notice that these External addresses get their mail elsewhere."""
    return Change(
        added=tuple(dict.fromkeys(where.canonical for where in moves.values())),
        refused=tuple(moves),
        moved=tuple((address, where.canonical) for address, where in moves.items()),
        waiting=tuple(where.canonical for where in moves.values() if where.waiting),
    )


class Claimed(ByHash, Canonical):
    pass


class Release(ByHash):
    canonical: Address


class Claim(Question):
    claim_id: WireId
    token: Annotated[str, wire_text(1024)]
    real_email: Address
    canonical: Address


class Binding(Wire):
    """The part of a lookup's answer that we use."""

    canonical: Address
    forward_canonical: Address | None = None

    @property
    def address(self) -> str:
        return self.forward_canonical or self.canonical


class Shadow(Wire):
    """The part of a peer's waiting mailbox that we use. Without `canonical` it is of no use."""

    record_id: Annotated[str, wire_text(255)]
    canonical: Address

    @property
    def destination(self) -> Canonical:
        return Canonical(canonical=self.canonical, waiting=True)
