"""Listening for HTTP."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from threadpost.core.errors import SetupError
from threadpost.core.settings import Settings
from threadpost_cli.certificate import Certificate
from threadpost_cli.crowd import Crowd, allow_many_files
from threadpost_cli.http_protocol import HttpProtocol

_BACKLOG = 2048
_KEEP_ALIVE_SECONDS = 75  # longer than clients keep an idle connection, so that they close it
_GRACE_SECONDS = 10
_GOODBYE_SECONDS = 1


@dataclass(frozen=True)
class Listener:
    socket: socket.socket
    certificate: Certificate | None = None

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        scheme = "https" if self.certificate else "http"
        return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def listen(
    host: str, port: int, tls_cert: Path | None = None, tls_key: Path | None = None
) -> Listener:
    if (tls_cert is None) != (tls_key is None):
        raise SetupError("Give --tls-cert and --tls-key together.")
    allow_many_files()
    certificate = Certificate(tls_cert, tls_key) if tls_cert and tls_key else None
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        bound = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise SetupError(f"Cannot listen on {host}:{port}: {reason}. Try another.") from None
    return Listener(bound, certificate)


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, listener: Listener, settings: Settings) -> None:
        certificate = listener.certificate
        config = uvicorn.Config(
            app,
            ssl_context_factory=(lambda *_: certificate.context) if certificate else None,
            interface="asgi3",
            http=partial(HttpProtocol, Crowd(settings.trusted_proxies)),  # type: ignore[arg-type]
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(settings.trusted_proxies),
            forwarded_allow_ips=settings.trusted_proxies,
            backlog=_BACKLOG,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self._listener = listener

    async def serve_listener(self) -> None:
        await self.serve([self._listener.socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Closing TLS waits for the client's goodbye, which an idle client may never say."""
        closing = asyncio.create_task(super().shutdown(sockets))
        while not (await asyncio.wait([closing], timeout=_GOODBYE_SECONDS))[0]:
            for connection in list(self.server_state.connections):
                transport = connection.transport
                if transport.is_closing() and not transport.get_write_buffer_size():
                    transport.abort()
        await closing

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The process has several servers and a worker, and stops them in order itself."""
        yield
