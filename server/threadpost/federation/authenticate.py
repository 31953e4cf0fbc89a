"""The checks of 6.3 up to the signature, in their order. No body is parsed before they pass."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from fastapi import Request
from starlette.datastructures import Headers

from threadpost.accounts.client import client_of
from threadpost.core.addresses import normal_domain
from threadpost.core.bodies import spooled_body
from threadpost.core.byte_budget import ByteBudget
from threadpost.core.clock import SECOND
from threadpost.core.database import Database
from threadpost.core.settings import MIB
from threadpost.federation.turnstile import Turnstile
from threadpost.peers.client import Unreachable
from threadpost.peers.directory import Directory, NotAllowed, NotFederated, find_allowed_peer
from threadpost.peers.pins import Peer
from threadpost.protocol.answers import refusal
from threadpost.protocol.descriptor import VERSIONS
from threadpost.protocol.signature import (
    DATE_WINDOW,
    MAX_NONCE_LENGTH,
    SIGNATURE_BYTES,
    SignedHeaders,
    decode_tagged,
    read_date,
    read_if_signed,
)

Result = TypeVar("Result")

_QUICK_BYTES = 256 * 1024
_BODIES_IN_MEMORY = 48 * MIB


@dataclass(frozen=True, slots=True)
class SignedRequest:
    peer: Peer
    nonce: str
    """Not yet checked: that is for the transaction that acts on the request."""
    body: memoryview


async def in_proportion(size: int, work: Callable[..., Result], *args: Any) -> Result:
    """Work on a small body runs here and now; on a large one, off the event loop."""
    return work(*args) if size <= _QUICK_BYTES else await asyncio.to_thread(work, *args)


class Doorkeeper:
    def __init__(self, db: Database, directory: Directory) -> None:
        self._db = db
        self._directory = directory
        self._memory = ByteBudget(_BODIES_IN_MEMORY)
        self._turnstile = Turnstile()

    @asynccontextmanager
    async def admit(self, request: Request, max_bytes: int) -> AsyncIterator[SignedRequest]:
        """A large body waits on disk, and counts against the memory budget until the block ends."""
        _check_media_type(request.headers)
        headers = _signed_headers(request.headers)
        peer = await self._find_sender(headers.sender)
        if headers.version not in VERSIONS:
            raise refusal("unsupported_version", f"We speak versions {' and '.join(VERSIONS)}.")
        _check_date(headers.date, self._db.clock.now())
        client = (await client_of(request)).network
        declared = min(int(request.headers.get("content-length", max_bytes)), max_bytes)
        with ExitStack() as unverified:
            unverified.enter_context(self._turnstile.waiting(client, declared))
            async with spooled_body(request, max_bytes, self._db.settings.data_dir) as spool:
                size = spool.tell()
                signature = _read_signature(request.headers, headers.nonce)
                async for known in self._descriptions(peer, client):
                    keys = known.keys(self._db.clock.now())
                    async with self._memory.holding(size):
                        body = await in_proportion(
                            size, read_if_signed, keys, signature, headers, spool
                        )
                        if body is not None:
                            unverified.close()
                            yield SignedRequest(known, headers.nonce, body)
                            return
        raise refusal("bad_signature", "The signature matches no key of X-Federation-Sender.")

    async def _find_sender(self, name: str) -> Peer | None:
        try:
            return await self._db.recall(find_allowed_peer, normal_domain(name))
        except NotAllowed as error:
            raise refusal("peer_not_allowed", f"{error}.") from None
        except ValueError:
            return None

    async def _descriptions(self, peer: Peer | None, client: str) -> AsyncIterator[Peer]:
        """What we hold, then what a new fetch finds: a change of key never costs a message."""
        if peer is None:
            return
        try:
            with suppress(NotFederated):
                if peer.pinned is None:
                    with self._turnstile.introducing(client, peer.domain):
                        met = await self._directory.meet(peer.domain)
                    yield met
                else:
                    yield await self._directory.freshen(peer)
                    yield await self._directory.refresh(peer.domain)
        except Unreachable:
            # The reason stays here, or a stranger could use us to probe other hosts.
            raise refusal("server_error", f"We cannot fetch the key of {peer.domain}.") from None


def _signed_headers(headers: Headers) -> SignedHeaders:
    names = ("x-federation-version", "x-federation-sender", "x-federation-nonce", "date")
    return SignedHeaders(*(headers.get(name, "") for name in names))


def _check_media_type(headers: Headers) -> None:
    media_type, *parameters = headers.get("content-type", "").lower().replace('"', "").split(";")
    charsets = {one.strip() for one in parameters if one.strip().startswith("charset")}
    if media_type.strip() != "application/json" or not charsets <= {"charset=utf-8"}:
        raise refusal("unsupported_media_type", "Content-Type must be application/json, in UTF-8.")
    if headers.get("content-encoding", "identity").lower() != "identity":
        raise refusal("unsupported_media_type", "Content-Encoding is not accepted.")


def _check_date(date: str, now: int) -> None:
    try:
        skew = read_date(date) - now
    except ValueError:
        raise refusal("stale_request", "Date is missing or unreadable.") from None
    if abs(skew) > DATE_WINDOW:
        side = "ahead of" if skew > 0 else "behind"
        raise refusal("stale_request", f"Date is {abs(skew) // SECOND} seconds {side} our clock.")


def _read_signature(headers: Headers, nonce: str) -> bytes:
    if not (0 < len(nonce) <= MAX_NONCE_LENGTH and nonce.isprintable()):
        raise refusal("bad_signature", "X-Federation-Nonce must be 1 to 64 characters.")
    try:
        return decode_tagged(headers.get("x-federation-signature", ""), SIGNATURE_BYTES)
    except ValueError:
        raise refusal("bad_signature", "X-Federation-Signature is missing or unreadable.") from None
