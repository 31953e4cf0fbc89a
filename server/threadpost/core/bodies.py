"""Request bodies: none may be endless or trickle, and only JSON is held in memory."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO

from fastapi import HTTPException, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from threadpost.core.json_width import is_too_wide

IN_MEMORY_BYTES = 512 * 1024
STRANGERS_JSON_BYTES = 64 * 1024
_MOST_JSON_TOKENS = 100_000
# A body gets this long, and a second more for each few kilobytes that it has brought.
_GRACE_SECONDS = 30
_SLOWEST_BYTES_PER_SECOND = 4096


class _Metered:
    """An ASGI `receive` that refuses a body as soon as it shows to be too large or too slow."""

    def __init__(self, scope: Scope, receive: Receive, max_bytes: int) -> None:
        self._receive = receive
        self._max_bytes = max_bytes
        self._declared = int(dict(scope["headers"]).get(b"content-length", 0))
        self._received = 0
        self._start = asyncio.get_running_loop().time()

    @property
    def size(self) -> int:
        return max(self._declared, self._received)

    async def __call__(self) -> Message:
        self._check_size()
        allowed = _GRACE_SECONDS + self._received / _SLOWEST_BYTES_PER_SECOND
        try:
            async with asyncio.timeout_at(self._start + allowed):
                message = await self._receive()
        except TimeoutError:
            raise HTTPException(408, "The body arrived too slowly.") from None
        self._received += len(message.get("body", b""))
        self._check_size()
        return message

    def _check_size(self) -> None:
        if self.size > self._max_bytes:
            raise HTTPException(413, f"The body is over the limit of {self._max_bytes} bytes.")


@asynccontextmanager
async def spooled_body(request: Request, max_bytes: int, folder: Path) -> AsyncIterator[IO[bytes]]:
    """The whole body, positioned at its end, for a route that takes bytes."""
    metered = Request(request.scope, _Metered(request.scope, request.receive, max_bytes))
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(folder)) as spool:
        async for chunk in metered.stream():
            spool.write(chunk)
        yield spool


class JsonLimit:
    """Plain ASGI middleware for the routes that take JSON.

    FastAPI reads a body before it asks who is calling. So `identify` is asked here, as soon as a
    body is large, or strangers could fill our memory.
    """

    def __init__(
        self, app: ASGIApp, max_bytes: int, identify: Callable[[Request], Awaitable[bool]]
    ) -> None:
        self._app = app
        self._max_bytes = max_bytes
        self._identify = identify

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] != "GET":
            receive = self._limited(scope, receive)
        await self._app(scope, receive, send)

    def _limited(self, scope: Scope, receive: Receive) -> Receive:
        metered, is_known = _Metered(scope, receive, self._max_bytes), False
        pieces: list[bytes] = []

        async def limited() -> Message:
            nonlocal is_known
            if getattr(scope.get("route"), "body_field", None) is None:
                return await receive()
            message = await metered()
            if metered.size > STRANGERS_JSON_BYTES and not is_known:
                is_known = await self._identify(Request(scope))
                if not is_known:
                    raise HTTPException(401, "A body of this size needs a valid token.")
            pieces.append(message.get("body", b""))
            if not message.get("more_body"):
                is_wide = is_too_wide(b"".join(pieces), _MOST_JSON_TOKENS)
                pieces.clear()
                if is_wide:
                    raise HTTPException(413, "The body holds too many JSON values.")
            return message

        return limited
