"""Discovery (4): from a DNS name to a pinned descriptor."""

import asyncio
from functools import partial

from pydantic import ValidationError

from threadpost.core.database import Database
from threadpost.core.problems import name_field, name_reason
from threadpost.core.transaction import Transaction
from threadpost.peers.allowlist import is_allowed
from threadpost.peers.client import PeerClient, Reply, Unreachable
from threadpost.peers.pins import Peer, find_peer, note_failure, pin
from threadpost.protocol.descriptor import DESCRIPTOR_PATH, Descriptor
from threadpost.protocol.wire import without_nulls

_SECONDS_BETWEEN_FETCHES = 1
_MOST_FETCHES_FOR_STRANGERS = 64


class NotFederated(Exception):
    """No Domain lives at that name."""


class NotAllowed(Exception):
    """The operator has ruled that Domain out."""


def find_allowed_peer(tx: Transaction, domain: str) -> Peer:
    """It is recalled for each request, so whatever changes a pin or adds a block wakes FORGET."""
    if not is_allowed(tx, domain):
        raise NotAllowed(f"{tx.settings.domain} does not exchange mail with {domain}")
    return find_peer(tx, domain)


class Directory:
    """Its methods return a pinned peer, or raise NotFederated or Unreachable."""

    def __init__(self, db: Database, client: PeerClient) -> None:
        self._db = db
        self.client = client
        self._next_fetch: dict[str, asyncio.Task[Peer]] = {}
        self._turn_over: dict[str, asyncio.Event] = {}
        self._strangers: set[str] = set()
        """Those being fetched. Our own fetches are not counted, or dead peers would fill it."""

    async def describe(self, domain: str) -> Peer:
        """From memory while that is fresh. Also raises NotAllowed."""
        return await self.freshen(await self._db.recall(find_allowed_peer, domain))

    async def freshen(self, peer: Peer) -> Peer:
        if peer.is_fresh(self._db.clock.now(), self._db.settings.descriptor_cache_seconds):
            if peer.pinned is None:
                raise NotFederated(f"{peer.domain} runs no Domain")
            return peer
        try:
            return await self.refresh(peer.domain)
        except Unreachable:
            if peer.pinned is None:
                raise
            return peer

    async def refresh(self, domain: str) -> Peer:
        """From a fetch that starts after this call, shared with everyone else who is waiting."""
        if domain not in self._next_fetch:
            fetch = self._next_fetch[domain] = asyncio.create_task(self._fetch_in_turn(domain))
            fetch.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(self._next_fetch[domain])

    async def meet(self, domain: str) -> Peer:
        """`refresh` for a name that a stranger claims, so that strangers cannot flood others."""
        if domain not in self._strangers and len(self._strangers) >= _MOST_FETCHES_FOR_STRANGERS:
            raise Unreachable("too many descriptors are being fetched")
        self._strangers.add(domain)
        return await self.refresh(domain)

    async def _fetch_in_turn(self, domain: str) -> Peer:
        if domain in self._turn_over:
            await self._turn_over[domain].wait()
        del self._next_fetch[domain]
        self._turn_over[domain] = asyncio.Event()
        loop = asyncio.get_running_loop()
        earliest_end = loop.time() + _SECONDS_BETWEEN_FETCHES
        try:
            return await self._fetch(domain)
        finally:
            loop.call_at(earliest_end, partial(self._end_turn, domain))

    def _end_turn(self, domain: str) -> None:
        self._turn_over.pop(domain).set()
        if domain not in self._next_fetch:
            self._strangers.discard(domain)

    async def _fetch(self, domain: str) -> Peer:
        try:
            descriptor = read_descriptor(domain, await self.client.get(domain, DESCRIPTOR_PATH))
        except Unreachable as failure:
            peer = await self._db.write(note_failure, domain, absent=failure.absent)
            if peer.not_federated:
                raise NotFederated(f"{domain} runs no Domain: {failure}") from failure
            raise
        return await self._db.write(pin, descriptor)


def read_descriptor(domain: str, reply: Reply) -> Descriptor:
    if reply.status != 200:
        is_passing = reply.status in (408, 425, 429) or reply.status >= 500
        raise Unreachable(f"its descriptor answered {reply.status}", absent=not is_passing)
    try:
        descriptor = Descriptor.model_validate(without_nulls(reply.json()))
    except ValidationError as error:
        fault = error.errors()[0]
        reason = f"{name_field(fault['loc'])} {name_reason(fault)}".strip()
        raise Unreachable(f"its descriptor is invalid: {reason}", absent=True) from None
    if descriptor.domain != domain:
        raise Unreachable(f"its descriptor is that of {descriptor.domain}", absent=True)
    return descriptor
