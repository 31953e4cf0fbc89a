"""What a check is given, and what it yields."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from threadpost.core.database import Database
from threadpost.core.settings import Settings
from threadpost.peers.client import PeerClient
from threadpost.peers.directory import Directory


@dataclass(frozen=True)
class Site:
    db: Database
    client: PeerClient
    directory: Directory

    @property
    def settings(self) -> Settings:
        return self.db.settings


class Finding(NamedTuple):
    level: Literal["ok", "warning", "fault"]
    text: str


Check = Callable[[Site], AsyncIterator[Finding]]

fine = partial(Finding, "ok")
warning = partial(Finding, "warning")
fault = partial(Finding, "fault")
