"""One request to a Destination's inbound endpoint (6.1), right unless a field is changed."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from email.utils import format_datetime

import httpx
from nacl.signing import SigningKey

from . import INBOUND_PATH
from .signature import sign


@dataclass
class Request:
    envelope: dict
    sender: str
    destination: str
    key: SigningKey
    date: datetime
    nonce: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    # Lower-case names. A value replaces the right one, and None leaves the header out.
    headers: dict[str, str | None] = field(default_factory=dict)
    before_signing: Callable[[bytes], bytes] = bytes
    after_signing: Callable[[bytes], bytes] = bytes
    chunked: bool = False

    def send(self, client: httpx.Client) -> httpx.Response:
        """Ed25519 is deterministic, so sending twice repeats the request byte for byte."""
        body = self.before_signing(json.dumps(self.envelope).encode())
        headers = self._overridden(self._unsigned_headers())
        headers = self._overridden(
            headers | {"x-federation-signature": sign(self.key, headers, body)}
        )
        body = self.after_signing(body)
        content = iter([body[:10], body[10:]]) if self.chunked else body
        return client.post(INBOUND_PATH, headers=headers, content=content)

    def _unsigned_headers(self) -> dict[str, str]:
        return {
            "content-type": "application/json; charset=utf-8",
            "date": format_datetime(self.date, usegmt=True),
            "x-federation-version": self.envelope["version"],
            "x-federation-sender": self.sender,
            "x-federation-nonce": self.nonce,
        }

    def _overridden(self, headers: dict[str, str]) -> dict[str, str]:
        return {name: text for name, text in (headers | self.headers).items() if text is not None}
