"""The listening half: publishes a descriptor, accepts mail, and records every request.

It answers as whichever name it is asked for, so each story has a peer of its own.

    GET /control/seed              the private key, with which the steps sign as the peer
    GET /control/NAME/received     the requests that NAME was sent
    PUT /control/NAME/descriptor   fields that NAME publishes over the usual ones

Every address here exists, except those that start with "nobody". Signatures are not checked on
arrival: the stories pass each recorded request to `conformance`, which can say what was wrong.
"""

import json

from aiohttp import web
from nacl.signing import SigningKey

from . import DESCRIPTOR_PATH, INBOUND_PATH, VERSION
from .signature import public_key

MAX_ENVELOPE_BYTES = 10 * 1024 * 1024


class Peer:
    def __init__(self, key: SigningKey) -> None:
        self.key = key
        self.descriptor = {"public_key": public_key(key), "versions": [VERSION]}
        self.overrides: dict[str, dict] = {}
        self.received: list[dict] = []

    def application(self) -> web.Application:
        application = web.Application(client_max_size=MAX_ENVELOPE_BYTES)
        application.add_routes(
            [
                web.get("/healthz", self.describe),
                web.get(DESCRIPTOR_PATH, self.describe),
                web.get("/control/seed", self.reveal_seed),
                web.get("/control/{name}/received", self.list_received),
                web.put("/control/{name}/descriptor", self.override_descriptor),
                web.post("/{path:.*}", self.receive),
            ]
        )
        return application

    async def describe(self, request: web.Request) -> web.Response:
        name = _name_asked_for(request)
        return web.json_response({"domain": name} | self.descriptor | self.overrides.get(name, {}))

    async def reveal_seed(self, _: web.Request) -> web.Response:
        return web.Response(body=bytes(self.key))

    async def override_descriptor(self, request: web.Request) -> web.Response:
        self.overrides[request.match_info["name"]] = await request.json()
        return web.Response(status=204)

    async def list_received(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        return web.json_response([each for each in self.received if each["to"] == name])

    async def receive(self, request: web.Request) -> web.Response:
        body = (await request.read()).decode()
        headers = {name.lower(): value for name, value in request.headers.items()}
        to = _name_asked_for(request)
        self.received.append({"to": to, "path": request.path, "headers": headers, "body": body})
        if request.path != INBOUND_PATH:
            raise web.HTTPNotFound
        return _answer(json.loads(body))


def _name_asked_for(request: web.Request) -> str:
    return request.url.host.removeprefix("webmail.")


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
