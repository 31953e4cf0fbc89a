"""The endpoints of section 8. A Domain that is not a Registrar answers 404 on all of them."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from fastapi import APIRouter, Request, Response

from threadpost.accounts.client import Client
from threadpost.core.addresses import domain_of
from threadpost.core.bodies import spooled_body
from threadpost.core.clock import MINUTE
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.rates import Limit, spend
from threadpost.federation.authenticate import Doorkeeper
from threadpost.federation.nonces import use_nonce
from threadpost.federation.responses import respond
from threadpost.peers.budgets import registrable_domain
from threadpost.protocol import registrar as wire
from threadpost.protocol.answers import Answer, refusal
from threadpost.protocol.descriptor import VERSIONS
from threadpost.protocol.wire import read_json, read_model
from threadpost.registrar.announce import hear_claimed
from threadpost.registrar.bindings import look_up
from threadpost.registrar.claim import judge_claim
from threadpost.registrar.pending import list_pending
from threadpost.registrar.release import hear_release
from threadpost.registrar.resolve import resolve
from threadpost.registrar.routes import require_registrar

Asked = TypeVar("Asked", bound=wire.Question)
Handler = Callable[[Database, Request], Awaitable[Answer]]

_LOOKUPS_IN_A_MINUTE = 60

router = APIRouter(include_in_schema=False)


def _endpoint(path: str) -> Callable[[Handler], None]:
    def add(handler: Handler) -> None:
        async def answer(request: Request) -> Answer:
            await require_registrar(request.app.state.database)
            return await handler(request.app.state.database, request)

        @router.post(path)
        async def route(request: Request) -> Response:
            return await respond(answer(request))

    return add


@_endpoint(wire.RESOLVE_PATH)
async def _resolve(db: Database, request: Request) -> Answer:
    sender, asked = await _read_signed(db, request, wire.Resolve)
    asker = registrable_domain(sender)
    where = await resolve(db, request.app.state.directory, asked.address, asker)
    return Answer(200, where.model_dump(exclude_defaults=True))


@_endpoint(wire.LOOKUP_PATH)
async def _look_up(db: Database, request: Request) -> Answer:
    """A peer Registrar that signs its lookup is not limited, and keeps the binding alive."""
    if is_peer := request.headers.get("x-federation-sender") in db.settings.registrar_peers:
        _, asked = await _read_from_peer(db, request, wire.ByHash)
    else:
        key = f"lookup {Client(request.client and request.client.host).network}"
        await db.write(spend, [Limit(key, _LOOKUPS_IN_A_MINUTE, MINUTE, "lookups in a minute")])
        async with spooled_body(request, wire.MAX_REQUEST_BYTES, db.settings.data_dir) as spool:
            spool.seek(0)
            asked = _read(wire.ByHash, spool.read())
    return Answer(200, await db.write(look_up, asked.hash, use=is_peer))


@_endpoint(wire.PENDING_PATH)
async def _list_pending(db: Database, request: Request) -> Answer:
    _, asked = await _read_from_peer(db, request, wire.ByHash)
    return Answer(200, await db.read(list_pending, asked.hash))


@_endpoint(wire.CLAIMED_PATH)
async def _hear_claimed(db: Database, request: Request) -> Answer:
    peer, news = await _read_from_peer(db, request, wire.Claimed)
    await db.write(hear_claimed, peer, news)
    return Answer(202, {"status": "accepted"})


@_endpoint(wire.CLAIM_PATH)
async def _claim(db: Database, request: Request) -> Answer:
    sender, claim = await _read_signed(db, request, wire.Claim)
    _check_own(sender, claim.canonical)
    if not await db.write(judge_claim, sender, claim):
        raise refusal("invalid_token", "The token is not a good one for this address and account.")
    return Answer(202, {"claim_id": claim.claim_id, "status": "accepted"})


@_endpoint(wire.RELEASE_PATH)
async def _release(db: Database, request: Request) -> Answer:
    sender, release = await _read_signed(db, request, wire.Release)
    _check_own(sender, release.canonical)
    await db.write(hear_release, release.hash, release.canonical)
    return Answer(202, {"status": "accepted"})


def _check_own(sender: str, canonical: str) -> None:
    if domain_of(canonical) != sender:
        raise refusal("bad_sender", f"canonical: must be on {sender}.")


async def _read_from_peer(db: Database, request: Request, model: type[Asked]) -> tuple[str, Asked]:
    sender, asked = await _read_signed(db, request, model)
    if sender not in db.settings.registrar_peers:
        raise Problem(401, "not_registrar", f"{sender} is not a peer of this Registrar.")
    return sender, asked


async def _read_signed(db: Database, request: Request, model: type[Asked]) -> tuple[str, Asked]:
    doorkeeper: Doorkeeper = request.app.state.doorkeeper
    async with doorkeeper.admit(request, wire.MAX_REQUEST_BYTES) as signed:
        await db.write(use_nonce, signed.peer.domain, signed.nonce)
        return signed.peer.domain, _read(model, signed.body)


def _read(model: type[Asked], body: bytes | memoryview) -> Asked:
    asked = read_model(model, read_json(body))
    if asked.version not in VERSIONS:
        raise refusal("unsupported_version", f"version: must be one of {', '.join(VERSIONS)}")
    return asked
