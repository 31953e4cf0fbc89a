"""A short way to the few routes that every message passes through.

FastAPI spends longer finding a route and solving its arguments than we spend storing a message.
So for those routes, and only for the plain case (a small valid body, a valid query, no optional
header), this calls the very same function with the very same dependencies. Anything else goes to
FastAPI, which remains the one place that words a complaint about a request.
"""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar, get_args, get_type_hints
from urllib.parse import parse_qsl

from fastapi import APIRouter, Request, Response, params
from fastapi.routing import APIRoute
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json
from starlette.routing import compile_path
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from threadpost.core.problems import EXPECTED, as_problem, problem_response

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_MAX_BODY_BYTES = 512 * 1024
_JSON = (b"application/json", b"application/json; charset=utf-8")
_ROUTES: set[Callable[..., Any]] = set()


def express(endpoint: Endpoint) -> Endpoint:
    """Marks a route. It takes strings from its path, single values from its query, async gates."""
    _ROUTES.add(endpoint)
    return endpoint


class _Call:
    """How to get each argument of a route's function, or of one of its dependencies."""

    def __init__(self, function: Callable[..., Awaitable[Any]], path: str) -> None:
        self._function = function
        self._request: str | None = None
        self._dependencies: dict[str, _Call] = {}
        self.body: tuple[str, type[BaseModel]] | None = None
        self.headers: set[bytes] = set()
        self._query: dict[str, TypeAdapter[Any]] = {}
        declared = function if inspect.isfunction(function) else type(function).__call__
        hints = get_type_hints(declared, include_extras=True)
        for name, parameter in inspect.signature(function).parameters.items():
            self._learn(
                name, hints[name], path, is_optional=parameter.default is not parameter.empty
            )

    def _learn(self, name: str, hint: Any, path: str, *, is_optional: bool) -> None:
        match get_args(hint)[-1:]:
            case [params.Depends(dependency=dependency)] if dependency:
                self._dependencies[name] = _Call(dependency, path)
                self.headers |= self._dependencies[name].headers
            case [params.Header(alias=alias)]:
                self.headers.add((alias or name.replace("_", "-")).lower().encode())
                assert is_optional, f"{path} needs the header {name}"
            case _ if hint is Request:
                self._request = name
            case _ if inspect.isclass(hint) and issubclass(hint, BaseModel):
                self.body = name, hint
            case _ if hint is str and name in compile_path(path)[2]:
                pass
            case _:
                assert is_optional, f"{path} cannot supply {name}"
                self._query[name] = TypeAdapter(hint)

    def read_query(self, query: bytes) -> dict[str, Any] | None:
        given = parse_qsl(query.decode("latin-1"), keep_blank_values=True) if query else ()
        try:
            return {name: self._query[name].validate_python(value) for name, value in given}
        except (KeyError, ValidationError):
            return None

    async def __call__(self, request: Request, /, **arguments: Any) -> Any:
        if self._request:
            arguments[self._request] = request
        for name, dependency in self._dependencies.items():
            arguments[name] = await dependency(request)
        return await self._function(**arguments)


class Express:
    """Plain ASGI middleware, to be added before any other, so that the others still apply."""

    def __init__(self, app: ASGIApp, routers: Sequence[tuple[str, APIRouter]]) -> None:
        self._app = app
        self._routes = [
            (route, compile_path(prefix + route.path)[0], _Call(route.endpoint, route.path))
            for prefix, router in routers
            for route in router.routes
            if isinstance(route, APIRoute) and route.endpoint in _ROUTES
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            for route, pattern, call in self._routes:
                if {scope["method"]} == route.methods and (found := pattern.match(scope["path"])):
                    return await self._serve(route, call, found.groupdict(), scope, receive, send)
        return await self._app(scope, receive, send)

    async def _serve(
        self,
        route: APIRoute,
        call: _Call,
        arguments: dict[str, Any],
        scope: Scope,
        receive: Receive,
        send: Send,
    ) -> None:
        query = call.read_query(scope["query_string"])
        if query is None or not _is_plain(call, dict(scope["headers"])):
            return await self._app(scope, receive, send)
        arguments |= query
        scope["route"] = route
        if call.body:
            try:
                first = await receive()
            except EXPECTED as error:
                return await problem_response(as_problem(error))(scope, receive, send)
            receive = _repeating(first, receive)
            name, model = call.body
            if (body := _read_whole(model, first)) is None:
                return await self._app(scope, receive, send)
            arguments[name] = body
        try:
            answer = await call(Request(scope, receive), **arguments)
        except EXPECTED as error:
            answer = problem_response(as_problem(error))
        if not isinstance(answer, Response):
            answer = Response(to_json(answer), route.status_code or 200, None, "application/json")
        return await answer(scope, receive, send)


def _is_plain(call: _Call, headers: dict[bytes, bytes]) -> bool:
    if call.body and headers.get(b"content-type") not in _JSON:
        return False
    is_small = int(headers.get(b"content-length", 0)) <= _MAX_BODY_BYTES
    return is_small and call.headers.isdisjoint(headers)


def _read_whole(model: type[BaseModel], first: Message) -> BaseModel | None:
    try:
        return None if first.get("more_body") else model.model_validate_json(first.get("body", b""))
    except ValidationError:
        return None


def _repeating(first: Message, receive: Receive) -> Receive:
    unread = [first]

    async def repeat() -> Message:
        return unread.pop() if unread else await receive()

    return repeat
