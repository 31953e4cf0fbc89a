"""HTTP as uvicorn speaks it, with limits on heads, and each small answer sent in one piece."""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from threadpost.core.errors import Problem
from threadpost.core.problems import problem_response
from threadpost_cli.crowd import Crowd

MAX_HEAD_BYTES = 64 * 1024
HEAD_SECONDS = 20
MAX_PIPELINED = 32
_GOODBYE_SECONDS = 1

_MALFORMED = Problem(400, "malformed_request", "The request is not valid HTTP.")
_TOO_SLOW = Problem(408, "request_timeout", "The headers arrived too slowly.")
_TOO_LARGE = Problem(431, "too_large", f"The URL and headers are over {MAX_HEAD_BYTES} bytes.")
_SMALL_BYTES = 16 * 1024  # one TLS record


class _JoiningTransport:
    """uvicorn writes an answer's head and body apart: two TLS records, and two system calls."""

    def __init__(self, transport: asyncio.Transport, lingers: Callable[[], bool]) -> None:
        self._transport = transport
        self.lingers = lingers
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

    def close(self) -> None:
        self._flush()
        if not self.lingers():
            self._transport.close()

    def _flush(self) -> None:
        head, self._head = self._head, b""
        if head and not self._transport.is_closing():
            self._transport.write(head)


class HttpProtocol(HttpToolsProtocol):
    """uvicorn limits no head, and stops timing a connection at its first byte."""

    _deadline: asyncio.TimerHandle | None = None
    _is_in_head = False
    _is_in_body = False
    _is_ending = False
    _bytes_without_progress = 0
    _fault = _MALFORMED

    def __init__(self, crowd: Crowd, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._crowd = crowd

    def connection_made(self, transport: Any) -> None:
        self._joining = _JoiningTransport(transport, self._lingers)
        super().connection_made(self._joining)  # type: ignore[arg-type]
        self._start_deadline()
        if self.client and not self._crowd.enter(self.client[0]):
            transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end_deadline()
        if self.client:
            self._crowd.leave(self.client[0])
        super().connection_lost(exc)
        # In a cycle, the 256 KiB that TLS reads into would stay until the collector ran.
        self._joining.lingers = lambda: False

    def data_received(self, data: bytes) -> None:
        self._bytes_without_progress += len(data)
        super().data_received(data)
        if self._bytes_without_progress > MAX_HEAD_BYTES:  # a body's trailers count too
            self._refuse(_TOO_LARGE)
        elif self._is_between_requests():
            self._start_deadline()  # also for the rest of a body that was refused

    def on_message_begin(self) -> None:
        self._is_in_head = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        """What a callback raises, uvicorn passes to `send_400_response`."""
        if self._bytes_without_progress > MAX_HEAD_BYTES and self._head_size() > MAX_HEAD_BYTES:
            self._fault = _TOO_LARGE
            raise ValueError("the head is too large")
        if len(self.pipeline) >= MAX_PIPELINED:
            raise ValueError("too many requests await their answers")
        super().on_headers_complete()
        self._is_in_head, self._is_in_body, self._bytes_without_progress = False, True, 0
        self._end_deadline()

    def on_body(self, body: bytes) -> None:
        self._bytes_without_progress = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._is_in_body = False
        super().on_message_complete()
        if self._is_ending:
            self.transport.close()

    def _lingers(self) -> bool:
        """Closing on unread data resets the connection, which can destroy an early refusal
        (RFC 9112, 9.6). So the close that follows such an answer waits for the body's end."""
        if self._is_ending or not self._is_in_body:
            return False
        self._is_ending = self.cycle.response_complete and not self.cycle.keep_alive
        if self._is_ending:
            self._start_deadline()
        return self._is_ending

    def send_400_response(self, msg: str) -> None:
        self._refuse(self._fault)

    def _head_size(self) -> int:
        return len(self.url) + sum(len(name) + len(value) + 4 for name, value in self.headers)

    def _is_between_requests(self) -> bool:
        return self.cycle is None or self.cycle.response_complete

    def _start_deadline(self) -> None:
        if self._deadline is None:
            self._deadline = self.loop.call_later(HEAD_SECONDS, self._time_out)

    def _end_deadline(self) -> None:
        if self._deadline is not None:
            self._deadline.cancel()
            self._deadline = None

    def _time_out(self) -> None:
        if self._is_in_head:
            self._refuse(_TOO_SLOW)
        else:
            self._hang_up()

    def _refuse(self, problem: Problem) -> None:
        if self._may_answer() and not self.transport.is_closing():
            answer = problem_response(problem, {"Connection": "close"})
            headers = b"".join(b"%s: %s\r\n" % pair for pair in answer.raw_headers)
            self.transport.write(STATUS_LINE[problem.status] + headers + b"\r\n" + answer.body)
        self._hang_up()

    def _hang_up(self) -> None:
        """Closing TLS reads on until the client says goodbye, which this one may never do."""
        if not self.transport.is_closing():
            self._is_ending = True
            self.transport.close()
            self._end_deadline()
            self._deadline = self.loop.call_later(_GOODBYE_SECONDS, self.transport.abort)

    def _may_answer(self) -> bool:
        """Not if the client would take it for the answer to an earlier request."""
        if self._is_in_head or self._is_between_requests():
            return self._is_between_requests()
        return self.cycle.more_body and not (self.cycle.response_started or self.pipeline)
