"""Each request gets an id and is counted. One that fails is logged, by its route and never its URL.

Paths and queries hold addresses, searches and tickets.
"""

import random
import time
from collections import Counter
from contextvars import ContextVar
from dataclasses import dataclass, field

import structlog
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = structlog.get_logger()

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


@dataclass(slots=True)
class Traffic:
    # An alert on a rate needs the series to exist before its first failure.
    statuses: Counter[int] = field(default_factory=lambda: Counter({500: 0, 503: 0}))
    seconds: float = 0


class Observed:
    def __init__(self, app: ASGIApp, traffic: Traffic, *, log_all: bool = False) -> None:
        self._app = app
        self._traffic = traffic
        self._logged_from = 0 if log_all else 400

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, own_id = time.perf_counter(), f"{random.getrandbits(64):016x}"
        request_id.set(own_id)

        async def send_observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"x-request-id", own_id.encode())]
                self._note(scope, message["status"], time.perf_counter() - started)
            await send(message)

        try:
            await self._app(scope, receive, send_observed)
        except Exception:  # the application has answered 500, if it still could
            log.exception("request_failed")

    def _note(self, scope: Scope, status: int, seconds: float) -> None:
        self._traffic.statuses[status] += 1
        self._traffic.seconds += seconds
        if status >= self._logged_from:
            write = log.error if status >= 500 else log.info if status >= 400 else log.debug
            write(
                "request",
                method=scope["method"],
                route=getattr(scope.get("route"), "path", None),
                status=status,
                client=scope["client"] and scope["client"][0],
                ms=round(seconds * 1000, 1),
            )
