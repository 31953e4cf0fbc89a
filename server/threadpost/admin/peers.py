"""Peers, as an operator sees and steers them."""

from sqlalchemy import select, union

from threadpost.admin.schemas import KnownPeer
from threadpost.core.clock import rfc3339
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.outbox.tables import pauses
from threadpost.peers.allowlist import find_blocked
from threadpost.peers.client import Unreachable
from threadpost.peers.directory import Directory, NotFederated
from threadpost.peers.pins import Peer
from threadpost.peers.tables import blocked_peers, peers

_PEERS = select(peers).where(among(peers.c.domain, "names"))
_PAUSES = select(pauses).where(among(pauses.c.lane, "names"))


def list_peers(tx: Transaction, limit: int, cursor: str | None) -> Page[KnownPeer]:
    """Those that are pinned, and every block."""
    pinned = select(peers.c.domain).where(peers.c.descriptor.is_not(None))
    names = union(pinned, select(blocked_peers.c.pattern)).subquery().c.domain
    after = read_cursor(cursor, str)[0] if cursor else ""
    rows = tx.all(select(names).where(names > after).order_by(names).limit(limit + 1))
    page, next_cursor = cut_page(rows, limit, tuple)
    return Page(items=_show_all(tx, [row.domain for row in page]), next_cursor=next_cursor)


def _show_all(tx: Transaction, domains: list[str]) -> list[KnownPeer]:
    known = {row.domain: Peer.of(row) for row in tx.all(_PEERS, names=domains)}
    paused = {row.lane: row.until for row in tx.all(_PAUSES, names=domains)}
    blocked = find_blocked(tx, domains)
    return [
        _show(tx, known.get(one) or Peer(one), paused.get(one), one in blocked) for one in domains
    ]


def _show(tx: Transaction, peer: Peer, paused_until: int | None, is_blocked: bool) -> KnownPeer:
    return KnownPeer(
        domain=peer.domain,
        public_key=peer.pinned.public_key if peer.pinned else None,
        previous_public_keys=peer.keys(tx.now)[1:],
        extensions=peer.pinned.extensions if peer.pinned else [],
        fetched_at=rfc3339(peer.fetched_at) if peer.fetched_at else None,
        blocked=is_blocked,
        paused_until=rfc3339(paused_until) if paused_until else None,
    )


async def refresh_peer(db: Database, directory: Directory, domain: str) -> KnownPeer:
    try:
        await directory.refresh(domain)
    except (Unreachable, NotFederated) as error:
        raise Problem(502, "peer_unreachable", f"No descriptor from {domain}: {error}.") from None
    return (await db.read(_show_all, [domain]))[0]
