"""The listening half: publishes a descriptor, accepts mail, and records every request.

    GET /control/received?containing=TEXT   the recorded requests whose body has that text
    PUT /control/descriptor                 fields to publish over the usual ones; {} resets

Every address here exists, except those that start with "nobody". Signatures are not checked on
arrival: the stories pass each recorded request to `conformance`, which can say what was wrong.
"""

import json

from aiohttp import web
from nacl.signing import SigningKey

from . import DESCRIPTOR_PATH, DOMAIN, INBOUND_PATH, VERSION
from .signature import public_key

MAX_ENVELOPE_BYTES = 10 * 1024 * 1024


class Peer:
    def __init__(self, key: SigningKey) -> None:
        self.descriptor = {"domain": DOMAIN, "public_key": public_key(key), "versions": [VERSION]}
        self.overrides: dict = {}
        self.received: list[dict] = []

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_ENVELOPE_BYTES)
        application.add_routes(
            [
                web.get("/healthz", self.describe),
                web.get(DESCRIPTOR_PATH, self.describe),
                web.get("/control/received", self.list_received),
                web.put("/control/descriptor", self.override_descriptor),
                web.post("/{path:.*}", self.receive),
            ]
        )
        return application

    async def describe(self, _: web.Request) -> web.Response:
        return web.json_response(self.descriptor | self.overrides)

    async def override_descriptor(self, request: web.Request) -> web.Response:
        self.overrides = await request.json()
        return web.Response(status=204)

    async def list_received(self, request: web.Request) -> web.Response:
        text = request.query.get("containing", "")
        return web.json_response([each for each in self.received if text in each["body"]])

    async def receive(self, request: web.Request) -> web.Response:
        body = (await request.read()).decode()
        headers = {name.lower(): value for name, value in request.headers.items()}
        self.received.append({"path": request.path, "headers": headers, "body": body})
        if request.path != INBOUND_PATH:
            raise web.HTTPNotFound
        return _answer(json.loads(body))


def _answer(envelope: dict) -> web.Response:
    unknown = [address for address in envelope["recipients"] if address.startswith("nobody")]
    if unknown == envelope["recipients"]:
        return web.json_response({"error": "no_recipients", "detail": "Nobody here."}, status=404)
    answer = {"envelope_id": envelope["envelope_id"], "status": "accepted"}
    if unknown:
        answer["refused_recipients"] = [
            {"address": address, "error": "unknown_recipient"} for address in unknown
        ]
    return web.json_response(answer, status=202)
