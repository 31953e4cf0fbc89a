"""What a feature is handed when an authentic envelope of its kind arrives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.peers.pins import Peer
from threadpost.protocol.envelope import Envelope
from threadpost.protocol.registrar import Canonical

E = TypeVar("E", bound=Envelope, covariant=True)


@dataclass(frozen=True, slots=True)
class Arrival(Generic[E]):
    peer: Peer
    envelope: E
    html: Sequence[str | None] = ()
    """`envelope.html`, sanitized."""
    files: Sequence[File] = ()
    """Its attachments, on disk already. They are erased again unless the receiver attaches them."""
    resolved: Mapping[str, Canonical] | None = None
    """On a Registrar, where the mail of each External recipient goes (8.2)."""


class Receiver(Protocol):
    """Stores the arrivals of one kind, within one transaction."""

    def receive(self, arrival: Arrival[Any]) -> dict[str, str]:
        """Return the error of each refused recipient, or raise a refusal and change nothing."""

    def save(self) -> None: ...


@dataclass(frozen=True, slots=True)
class InboundKind:
    model: type[Envelope]
    receiver: Callable[[Transaction, Sequence[Arrival[Any]]], Receiver]
    """Is shown every arrival first, so that it can fetch and lock what they need in one go."""
    budget: str = "mail"
    """The rate limit that it counts against."""
