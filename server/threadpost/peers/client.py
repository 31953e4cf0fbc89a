"""HTTPS to peers: guarded, checked, bounded in time and size, and never redirected."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import aiohttp
import httpx
from aiohttp.connector import Connection
from httpx_aiohttp import AiohttpTransport
from pydantic_core import from_json

from threadpost.core.byte_budget import ByteBudget
from threadpost.core.clock import Clock
from threadpost.core.settings import MIB, Settings
from threadpost.peers.guard import GuardedResolver, NoSuchHost
from threadpost.peers.keyring import Keyring
from threadpost.protocol.descriptor import MAX_DESCRIPTOR_BYTES, host_of
from threadpost.protocol.signature import Piece, sign

_GET_SECONDS = 10
_POST_SECONDS = 30
_SLOWEST_BYTES_PER_SECOND = 128 * 1024
_MAX_ANSWER_BYTES = 4 * MIB
_QUICK_BYTES = 512 * 1024
_BYTES_BEING_SIGNED = 48 * MIB
# The transport decompresses nothing, and a server that is not told so may compress (RFC 9110).
_HEADERS = {"User-Agent": "Threadpost", "Accept-Encoding": "identity"}
_CONNECT_TIMEOUT = {"timeout": {"connect": 10}}


class Unreachable(Exception):
    """No answer came. `absent` means that nothing suggests a Domain lives there at all."""

    def __init__(self, reason: str, *, absent: bool = False) -> None:
        super().__init__(reason)
        self.absent = absent


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    """Empty if it was over the limit."""

    def json(self) -> Any:
        try:
            return from_json(self.body)
        except ValueError:
            return None


class _Response(aiohttp.ClientResponse):
    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        await super().start(connection)
        self.reason = None  # it means nothing, and the transport fails on one that is not UTF-8
        return self


class PeerClient:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings = settings
        self._clock = clock
        self._keyring = Keyring(settings.data_dir)
        self._memory = ByteBudget(_BYTES_BEING_SIGNED)
        # httpx's own transport manages a seventh of the requests that aiohttp's does.
        self._transport = AiohttpTransport(verify=tls_context(settings), client=self._open_session)

    def _open_session(self) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            resolver=GuardedResolver(self._settings.connect_to),
            use_dns_cache=False,
            ssl=self._transport.ssl_context,
            limit=0,  # dead peers must not use up the connections of live ones
        )
        return aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar(), response_class=_Response
        )

    async def close(self) -> None:
        await self._transport.aclose()

    async def get(self, domain: str, path: str) -> Reply:
        return await self._ask("GET", domain, path, {}, b"", _GET_SECONDS, MAX_DESCRIPTOR_BYTES)

    async def post(self, domain: str, path: str, version: str, *body: Piece) -> Reply:
        """Signed, with a fresh date and nonce (6.2). An OSError means that a piece is unreadable.

        A large body is whole in memory only while it is signed, and is read again as the peer
        takes it. So no peer, however slow, holds memory that another's delivery is waiting for.
        """
        size = sum(map(len, body))
        content: bytes | AsyncIterator[bytes]
        if size <= _QUICK_BYTES:
            content = b"".join([part async for part in _read_pieces(body)])
            headers = self._sign(version, content)
        else:
            async with self._memory.holding(size):
                headers = await asyncio.to_thread(self._sign, version, *body)
            content, headers["Content-Length"] = _read_pieces(body), str(size)
        seconds = _POST_SECONDS + size / _SLOWEST_BYTES_PER_SECOND
        return await self._ask("POST", domain, path, headers, content, seconds, _MAX_ANSWER_BYTES)

    def _sign(self, version: str, *body: Piece) -> dict[str, str]:
        key = self._keyring.signing_key()
        return sign(key, version, self._settings.domain, self._clock.now(), *body)

    async def _ask(
        self,
        method: str,
        domain: str,
        path: str,
        headers: dict[str, str],
        body: bytes | AsyncIterator[bytes],
        seconds: float,
        max_bytes: int,
    ) -> Reply:
        url = _url_of(domain, path)
        request = httpx.Request(
            method, url, headers=headers | _HEADERS, content=body, extensions=_CONNECT_TIMEOUT
        )
        try:
            async with asyncio.timeout(seconds):
                return await _read(await self._transport.handle_async_request(request), max_bytes)
        except TimeoutError:
            raise Unreachable(f"no answer in {seconds:.0f} seconds") from None
        except (httpx.HTTPError, aiohttp.ClientError, OSError) as error:
            raise _explain(error.__cause__ or error) from error


@lru_cache(maxsize=256)
def _url_of(domain: str, path: str) -> httpx.URL:
    """httpx takes longer to parse one than we take to sign a request."""
    return httpx.URL(f"https://{host_of(domain)}{path}")


async def _read_pieces(body: Sequence[Piece]) -> AsyncIterator[bytes]:
    for piece in body:
        yield piece if isinstance(piece, bytes) else await asyncio.to_thread(bytes, piece)


async def _read(response: httpx.Response, max_bytes: int) -> Reply:
    body = bytearray()
    try:
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > max_bytes:
                body.clear()
                break
    finally:
        await response.aclose()
    return Reply(response.status_code, response.headers, bytes(body))


def _explain(error: BaseException) -> Unreachable:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return Unreachable(f"wrong certificate: {error.certificate_error}", absent=True)
    if isinstance(error, aiohttp.ClientConnectorError):
        return Unreachable(str(error.os_error), absent=isinstance(error.os_error, NoSuchHost))
    return Unreachable(str(error) or type(error).__name__)


def tls_context(settings: Settings) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    if settings.ca_file is not None:
        context.load_verify_locations(settings.ca_file)
    return context
