from fastapi import APIRouter, Request, Response

from threadpost.core.api import Db
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.express import express
from threadpost.federation.accept import Post, accept_all
from threadpost.federation.authenticate import Doorkeeper
from threadpost.federation.kinds import own_descriptor
from threadpost.federation.nonces import use_nonce
from threadpost.federation.responses import respond
from threadpost.federation.unpack import unpack, with_resolved
from threadpost.peers.succession import follow_rotations
from threadpost.protocol.answers import Answer
from threadpost.protocol.descriptor import BATCH_PATH, DESCRIPTOR_PATH, INBOUND_PATH, Descriptor

# docs/protocol.md describes these, so the reference of the JSON API leaves them out.
router = APIRouter(include_in_schema=False)


@router.post(INBOUND_PATH)
@express
async def post_envelope(request: Request) -> Response:
    return await respond(_receive(request, is_batch=False))


@router.post(BATCH_PATH)
@express
async def post_batch(request: Request) -> Response:
    return await respond(_receive(request, is_batch=True))


@router.get(DESCRIPTOR_PATH)
async def get_descriptor(db: Db) -> Descriptor:
    await db.read(follow_rotations)
    return own_descriptor(db.settings, db.clock.now())


async def _receive(request: Request, *, is_batch: bool) -> Answer:
    db: Database = request.app.state.database
    doorkeeper: Doorkeeper = request.app.state.doorkeeper
    async with doorkeeper.admit(request, db.settings.max_envelope_bytes) as signed:
        sender = signed.peer.domain
        try:
            items = await unpack(db, request.app.state.blob_store, signed, is_batch=is_batch)
        except Problem:
            await db.write(use_nonce, sender, signed.nonce)  # a replay is refused as one
            raise
        if db.settings.registrar:
            items = [await with_resolved(db, request.app.state.directory, one) for one in items]
        answers = await db.write_together(accept_all, Post(sender, signed.nonce, items))
    if isinstance(answers, Answer):
        return answers
    return Answer(200, {"results": [one._asdict() for one in answers]}) if is_batch else answers[0]
