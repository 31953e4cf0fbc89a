"""Faults, and the scope that keeps one story's faults from another's requests."""

import asyncio
import json
from dataclasses import dataclass
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, Field, PrivateAttr

Action = Literal["refuse", "lose_answer", "delay", "hang", "duplicate"]
TRANSIENT_4XX = (408, 425, 429)


@dataclass
class Exchange:
    number: int
    at: float
    to: str
    sender: str
    method: str
    path: str
    headers: dict[str, str]
    body: str
    fault: Action | None = None
    status: int | None = None
    answer: str = ""
    duplicate_status: int | None = None


class Scope(BaseModel, extra="forbid"):
    """What is left empty matches everything."""

    to: str = ""
    sender: str = ""
    path: str = ""
    containing: str = ""

    def covers(self, exchange: Exchange) -> bool:
        return (
            self.to in ("", exchange.to)
            and self.sender in ("", exchange.sender)
            and exchange.path.startswith(self.path)
            and self.containing in exchange.body
        )


class Fault(Scope):
    action: Action
    times: int | None = Field(None, ge=1)
    status: int = Field(503, ge=200, le=599)
    error: str | None = None
    retry_after: int | None = None
    seconds: float = Field(0, ge=0)
    hits: int = 0
    _disarmed: asyncio.Event = PrivateAttr(default_factory=asyncio.Event)

    def strikes(self, exchange: Exchange) -> bool:
        if self.hits == self.times or not self.covers(exchange):
            return False
        self.hits += 1
        return True

    def disarm(self) -> None:
        self._disarmed.set()

    async def hang(self) -> None:
        await self._disarmed.wait()

    def refusal(self, exchange: Exchange) -> web.Response:
        if results := self._results_sparing_others(exchange):
            return web.json_response({"results": results})
        headers = {} if self.retry_after is None else {"Retry-After": str(self.retry_after)}
        if self.error is None:
            return web.Response(status=self.status, text="Refused by the proxy.", headers=headers)
        return web.json_response(self._problem(), status=self.status, headers=headers)

    def _problem(self) -> dict[str, object]:
        wait = {} if self.retry_after is None else {"retry_after_seconds": self.retry_after}
        return {"error": self.error, "detail": "Refused by the proxy.", **wait}

    def _results_sparing_others(self, exchange: Exchange) -> list[object] | None:
        """A final refusal of a whole batch would bounce other stories' mail, so they retry."""
        final = self.error and self.status < 500 and self.status not in TRANSIENT_4XX
        if not (final and self.containing and exchange.path.endswith("/federation/batch")):
            return None
        refused = {"status": self.status, "body": self._problem()}
        spared = {"status": 500, "body": {"error": "server_error", "detail": "Try again."}}
        return [
            refused if self.containing in json.dumps(envelope, ensure_ascii=False) else spared
            for envelope in json.loads(exchange.body)["envelopes"]
        ]
