"""The API by which steps arm faults and read the record."""

import uuid

from aiohttp import web
from pydantic import ValidationError

from .faults import Fault, Scope
from .relay import Relay

RELAY = web.AppKey("relay", Relay)
routes = web.RouteTableDef()


class Query(Scope):
    after: int = 0


def control_app(relay: Relay) -> web.Application:
    app = web.Application(middlewares=[explain_bad_input])
    app[RELAY] = relay
    app.add_routes(routes)
    return app


@web.middleware
async def explain_bad_input(request: web.Request, handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except ValidationError as error:
        return web.Response(status=422, text=str(error))


@routes.get("/healthz")
async def health(request: web.Request) -> web.Response:
    return web.Response(text="ok")


@routes.post("/faults")
async def arm(request: web.Request) -> web.Response:
    fault_id = str(uuid.uuid4())
    request.app[RELAY].faults[fault_id] = Fault.model_validate_json(await request.read())
    return web.json_response({"id": fault_id}, status=201)


@routes.get("/faults/{id}")
async def show(request: web.Request) -> web.Response:
    if fault := request.app[RELAY].faults.get(request.match_info["id"]):
        return web.json_response(fault.model_dump())
    raise web.HTTPNotFound(text="No such fault is armed.")


@routes.delete("/faults/{id}")
async def disarm(request: web.Request) -> web.Response:
    if fault := request.app[RELAY].faults.pop(request.match_info["id"], None):
        fault.disarm()
    return web.Response(status=204)


@routes.delete("/faults")
async def disarm_all(request: web.Request) -> web.Response:
    faults = request.app[RELAY].faults
    while faults:
        faults.popitem()[1].disarm()
    return web.Response(status=204)


@routes.get("/exchanges")
async def exchanges(request: web.Request) -> web.Response:
    query = Query.model_validate(dict(request.query))
    recorded = request.app[RELAY].exchanges
    found = [vars(one) for one in recorded if one.number > query.after and query.covers(one)]
    return web.json_response({"items": found})
