"""HTTP as uvicorn speaks it, with each small answer sent in one piece."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

_SMALL_BYTES = 16 * 1024  # one TLS record


class _JoiningTransport:
    """uvicorn writes an answer's head and body apart: two TLS records, and two system calls."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head = b""
        self.is_closing = transport.is_closing

    def __getattr__(self, name: str) -> Any:
        self._flush()
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if self._head and len(data) <= _SMALL_BYTES:
            data, self._head = self._head + data, b""
        elif not self._head and data.startswith(b"HTTP/1.1 2"):
            self._head = data
            asyncio.get_running_loop().call_soon(self._flush)  # in case no body follows at once
            return
        self._flush()
        self._transport.write(data)

    def _flush(self) -> None:
        head, self._head = self._head, b""
        if head and not self._transport.is_closing():
            self._transport.write(head)


class HttpProtocol(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(_JoiningTransport(transport))  # type: ignore[arg-type]
