"""What we remember of each peer (4.3)."""

from dataclasses import dataclass, field
from typing import Any, cast

from sqlalchemy import bindparam, select, text

from threadpost.core.clock import HOUR, MINUTE, SECOND
from threadpost.core.prepared import Prepared
from threadpost.core.remembered import FORGET
from threadpost.core.transaction import Row, Transaction
from threadpost.peers.tables import peers
from threadpost.protocol.descriptor import KEY_RETIREMENT, Descriptor

NOT_FEDERATED_MEMORY = HOUR
_PATIENCE_WITH_A_REGISTRAR = 15 * MINUTE
_REFRESH_RETRY = MINUTE
_MOST_RETIRED_KEYS = 100

_FIND = Prepared(select(peers).where(peers.c.domain == bindparam("name")))
_UPDATE = peers.update().where(peers.c.domain == bindparam("name"))
_ENSURE = text("""
    INSERT INTO peers (domain, retired_keys, not_federated, written_to)
    VALUES (:name, '{}', false, false) ON CONFLICT (domain) DO UPDATE SET domain = peers.domain
""")


@dataclass(frozen=True, slots=True)
class Peer:
    domain: str
    pinned: Descriptor | None = None
    retired_keys: dict[str, int] = field(default_factory=dict)
    fetched_at: int | None = None
    failed_at: int | None = None
    failing_since: int | None = None
    not_federated: bool = False
    written_to: bool = False

    @classmethod
    def of(cls, row: Row) -> "Peer":
        pinned = Descriptor.model_validate_json(row.descriptor) if row.descriptor else None
        return cls(row.domain, pinned, *row[2:])

    @property
    def descriptor(self) -> Descriptor:
        """For the peers that `Directory` returns, which are all pinned."""
        return cast(Descriptor, self.pinned)

    def keys(self, now: int) -> list[str]:
        """A retired key is good for 48 hours from when we first saw it retired (9.5)."""
        if self.pinned is None:
            return []
        previous = self.pinned.previous_public_keys
        good = [key for key in previous if now < self.retired_keys[key] + KEY_RETIREMENT]
        return [self.pinned.public_key, *good]

    def is_fresh(self, now: int, cache_seconds: int) -> bool:
        """Whether what we know, good news or bad, can be used without another fetch."""
        if self.fetched_at is None:
            return self.not_federated and now < (self.failed_at or 0) + NOT_FEDERATED_MEMORY
        retry_at = self.failed_at + _REFRESH_RETRY if self.failed_at else 0
        return now < max(self.fetched_at + cache_seconds * SECOND, retry_at)


def find_peer(tx: Transaction, domain: str) -> Peer:
    row = tx.first(_FIND, name=domain)
    return Peer.of(row) if row else Peer(domain)


def pin(tx: Transaction, descriptor: Descriptor) -> Peer:
    known = _lock(tx, descriptor.domain)
    retired = dict(list(known.retired_keys.items())[-_MOST_RETIRED_KEYS:])
    retired |= {key: known.retired_keys.get(key, tx.now) for key in descriptor.previous_public_keys}
    pinned = {"descriptor": descriptor.model_dump_json(), "retired_keys": retired}
    healthy = {"failed_at": None, "failing_since": None, "not_federated": False}
    return _change(tx, known.domain, fetched_at=tx.now, **pinned, **healthy)


def note_failure(tx: Transaction, domain: str, *, absent: bool) -> Peer:
    """A pinned Domain never becomes External, so no outage sends its mail to a Registrar."""
    known = _lock(tx, domain)
    since = known.failing_since or tx.now
    out_of_patience = tx.settings.has_registrar and tx.now - since >= _PATIENCE_WITH_A_REGISTRAR
    external = known.pinned is None and (absent or out_of_patience)
    return _change(tx, domain, failed_at=tx.now, failing_since=since, not_federated=external)


def note_written_to(tx: Transaction, domain: str) -> None:
    _change(tx, domain, written_to=True)


def forget(tx: Transaction, domain: str) -> bool:
    """Whether anything was known."""
    tx.wake(FORGET)
    return bool(tx.execute(peers.delete().where(peers.c.domain == domain)).rowcount)


def _change(tx: Transaction, domain: str, **columns: Any) -> Peer:
    tx.execute(_UPDATE, name=domain, **columns)
    tx.wake(FORGET)
    return find_peer(tx, domain)


def _lock(tx: Transaction, domain: str) -> Peer:
    tx.execute(_ENSURE, name=domain)
    return find_peer(tx, domain)
