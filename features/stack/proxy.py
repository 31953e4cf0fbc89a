"""Arms the fault proxy, and reads what passed through it."""

import ssl
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import httpx

from .plain_http import plain_client

Action = Literal["refuse", "lose_answer", "delay", "hang", "duplicate"]


@dataclass(frozen=True)
class Exchange:
    """One request between Domains: for a descriptor, or to a federation or Registrar path."""

    number: int
    at: float  # By the stack's clock, in seconds since 1970.
    to: str  # The Domain asked for, without "webmail.".
    sender: str  # X-Federation-Sender, or "".
    method: str
    path: str
    headers: dict[str, str]  # Names in lower case.
    body: str  # Cut after 1 MiB.
    fault: Action | None
    status: int | None  # The Domain's answer, also when lost, or the proxy's refusal. Else None.
    answer: str
    duplicate_status: int | None  # What the Domain said to the second copy.


class FaultProxy:
    def __init__(self, url: str) -> None:
        self.url = url
        self._http = plain_client(url)

    def arm(self, action: Action, to: str, **fault: Any) -> str:
        """Arms a fault on requests to a Domain, and returns its id.

        Scope: `sender` (a Domain), `path` (a prefix), `containing` (text in the body, such as an
        address of the story's own: this is what keeps parallel stories apart) and `times`
        (by default until disarmed).

        refuse       answers `status` (503) without asking the Domain, with the protocol's `error`
                     code if given, and `retry_after` seconds if given
        lose_answer  passes the request on, then drops the connection
        delay        holds the request for `seconds`, then passes it on
        hang         holds the request until disarmed, then drops the connection
        duplicate    passes the very same request on twice, and returns the first answer

        A Domain that meets 429, 502 to 504, a hang or a lost answer pauses that peer for
        everyone, so a story that keeps one of those up for long is `@serial`.
        """
        answer = self._http.post("/faults", json={"action": action, "to": to, **fault})
        if answer.is_error:
            raise ValueError(answer.text)
        return answer.json()["id"]

    def hits(self, fault_id: str) -> int:
        """How many requests an armed fault has met."""
        return self._http.get(f"/faults/{fault_id}").raise_for_status().json()["hits"]

    def disarm(self, fault_id: str) -> None:
        self._http.delete(f"/faults/{fault_id}").raise_for_status()

    def disarm_all(self) -> None:
        self._http.delete("/faults").raise_for_status()

    def exchanges(self, to: str = "", after: int = 0, **scope: str) -> list[Exchange]:
        """Oldest first, in a scope as for `arm`. `after` is an exchange's number."""
        query = {"to": to, "after": after, **scope}
        found = self._http.get("/exchanges", params=query).raise_for_status().json()
        return [Exchange(**exchange) for exchange in found["items"]]


def client_through_proxy(address: str, ca_file: Path) -> httpx.Client:
    return httpx.Client(transport=_ThroughProxy(address, ca_file), timeout=60, trust_env=False)


class _ThroughProxy(httpx.BaseTransport):
    """Connects to the proxy whatever the URL says, and verifies it as the URL's host."""

    def __init__(self, address: str, ca_file: Path) -> None:
        self._address = httpx.URL(f"https://{address}")
        trusted = ssl.create_default_context(cafile=ca_file)
        # A pool for each host, since a connection has been verified for one host only.
        self._pools = defaultdict(lambda: httpx.HTTPTransport(verify=trusted))

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        routed = httpx.Request(
            request.method,
            request.url.copy_with(host=self._address.host, port=self._address.port),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
        )
        return self._pools[request.url.host].handle_request(routed)

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()
