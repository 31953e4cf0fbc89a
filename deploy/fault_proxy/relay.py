"""Passes each request to the Domain that its Host names, unless a fault says otherwise."""

import asyncio
import itertools
import time
from collections import deque
from contextlib import AbstractAsyncContextManager
from fnmatch import fnmatchcase
from pathlib import Path

import aiohttp
from aiohttp import web
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from .faults import Exchange, Fault

RECORDED_PATHS = ("/.well-known/", "/api/v1/federation/", "/api/v1/registrar/")
RECORDED_EXCHANGES = 20_000
RECORDED_LENGTH = 1024 * 1024
HOP_BY_HOP = ("connection", "keep-alive", "transfer-encoding", "expect")


class Relay:
    def __init__(self, routes: dict[str, str], clock_file: Path) -> None:
        self.faults: dict[str, Fault] = {}
        self.exchanges: deque[Exchange] = deque(maxlen=RECORDED_EXCHANGES)
        self._routes = routes
        self._clock_file = clock_file
        self._numbers = itertools.count(1)
        self._client = aiohttp.ClientSession(
            # A kept connection could outlive a restarted Domain, and fail a request by accident.
            connector=aiohttp.TCPConnector(force_close=True, limit=0, use_dns_cache=False),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=10),
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "Accept-Encoding", "Content-Type", "User-Agent"),
            auto_decompress=False,
        )

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        body = await request.content.read()
        exchange = self._record(request, body)
        fault = next((fault for fault in self.faults.values() if fault.strikes(exchange)), None)
        exchange.fault = fault.action if fault else None
        try:
            return await self._answer(request, body, exchange, fault)
        except aiohttp.ClientError as error:
            return _own_answer(exchange, web.Response(status=502, text=f"No answer: {error}"))
        finally:
            exchange.body = exchange.body[:RECORDED_LENGTH]

    async def _answer(
        self, request: web.BaseRequest, body: bytes, exchange: Exchange, fault: Fault | None
    ) -> web.StreamResponse:
        match fault:
            case Fault(action="refuse"):
                return _own_answer(exchange, fault.refusal(exchange))
            case Fault(action="hang"):
                await fault.hang()
                return _drop(request)
            case Fault(action="delay"):
                await asyncio.sleep(fault.seconds)
        upstream = self._upstream(request)
        if upstream is None:
            return _own_answer(exchange, web.Response(status=404, text="No Domain runs here."))
        async with self._send(request, body, upstream) as answer:
            if not request.path.startswith(RECORDED_PATHS) and fault is None:
                return await _stream(request, answer)
            content = await answer.read()
        exchange.status, exchange.answer = answer.status, content.decode(errors="replace")
        if exchange.fault == "lose_answer":
            return _drop(request)
        if exchange.fault == "duplicate":
            async with self._send(request, body, upstream) as second:
                exchange.duplicate_status = second.status
        return web.Response(status=answer.status, headers=_end_to_end(answer.headers), body=content)

    def _record(self, request: web.BaseRequest, body: bytes) -> Exchange:
        exchange = Exchange(
            number=next(self._numbers),
            at=time.time() + float(self._clock_file.read_text()),
            to=_host(request).removeprefix("webmail."),
            sender=request.headers.get("X-Federation-Sender", ""),
            method=request.method,
            path=request.path,
            headers={name.lower(): value for name, value in request.headers.items()},
            body=body.decode(errors="replace"),
        )
        if request.path.startswith(RECORDED_PATHS):
            self.exchanges.append(exchange)
        return exchange

    def _upstream(self, request: web.BaseRequest) -> str | None:
        for domain, address in self._routes.items():
            if fnmatchcase(_host(request), f"webmail.{domain}"):
                return address
        return None

    def _send(
        self, request: web.BaseRequest, body: bytes, upstream: str
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        return self._client.request(
            request.method,
            URL(f"http://{upstream}{request.rel_url.raw_path_qs}", encoded=True),
            headers=_end_to_end(request.headers),
            data=body or None,
            chunked="Transfer-Encoding" in request.headers or None,
            allow_redirects=False,
        )


def _host(request: web.BaseRequest) -> str:
    return request.host.partition(":")[0].lower()


def _end_to_end(headers: CIMultiDictProxy[str]) -> CIMultiDict[str]:
    return CIMultiDict(pair for pair in headers.items() if pair[0].lower() not in HOP_BY_HOP)


def _own_answer(exchange: Exchange, answer: web.Response) -> web.Response:
    exchange.status, exchange.answer = answer.status, answer.text or ""
    return answer


def _drop(request: web.BaseRequest) -> web.Response:
    if request.transport:
        request.transport.abort()
    return web.Response()


async def _stream(request: web.BaseRequest, answer: aiohttp.ClientResponse) -> web.StreamResponse:
    """Chunk by chunk, since an event stream never ends."""
    response = web.StreamResponse(status=answer.status, headers=_end_to_end(answer.headers))
    try:
        await response.prepare(request)
        async for chunk in answer.content.iter_any():
            await response.write(chunk)
    except (aiohttp.ClientError, ConnectionError):
        _drop(request)
    return response
