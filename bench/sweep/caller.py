"""Calling a served data set as one of its people, and timing each answer."""

import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from http.client import HTTPConnection
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from sqlalchemy import select

from threadpost.accounts.links import issue_url, new_link
from threadpost.accounts.people import get_person
from threadpost.accounts.sessions import start_session
from threadpost.core.api import API_PREFIX
from threadpost.core.clock import HOUR
from threadpost.core.database import Database
from threadpost.threads.conversation import CHAT, MAIL
from threadpost.threads.tables import threads, views

from . import cast

dice = random.Random()


@dataclass
class Site:
    """One running server."""

    db: Database
    accounts: int
    url: str
    admin_url: str
    times: dict[tuple[str, bool], list[float]] = field(default_factory=lambda: defaultdict(list))
    """In milliseconds, by route and by whether the big account called it."""
    _connections: dict[str, HTTPConnection] = field(default_factory=dict)

    @cached_property
    def guest(self) -> "Caller":
        """For what takes two."""
        return Caller.sign_in(self, cast.address(1))

    def connection(self, url: str) -> HTTPConnection:
        return self._connections.setdefault(url, HTTPConnection(urlsplit(url).netloc))

    def connect(self) -> None:
        """With an untimed request, or whoever calls first would pay for the server's accepting."""
        connection = self.connection(self.url)
        connection.request("GET", "/healthz")
        connection.getresponse().read()

    def hang_up(self) -> None:
        for connection in self._connections.values():
            connection.close()


@dataclass
class Caller:
    site: Site
    token: str
    address: str = ""
    id: int = 0
    is_big: bool = False
    threads: list[str] = field(default_factory=list)
    chats: list[str] = field(default_factory=list)
    long: dict[str, str] = field(default_factory=dict)
    """The big account's longest conversation of each kind."""

    @classmethod
    def sign_in(cls, site: Site, address: str) -> "Caller":
        with site.db.transaction() as tx:
            person = get_person(tx, address)
            me = cls(site, start_session(tx, person.id).token, address, person.id)
            own = select(threads.c.federation_id, threads.c.kind, threads.c.subject).join(views)
            rows = tx.all(own.where(views.c.account_id == me.id, views.c.last_seen.is_(None)))
        me.is_big = address == cast.address(0)
        me.long = {kind: key for key, kind, subject in rows if subject == cast.LONG}
        me.threads = [key for key, kind, subject in rows if kind == MAIL and subject != cast.LONG]
        me.chats = [key for key, kind, subject in rows if kind == CHAT and subject != cast.LONG]
        return me

    def __call__(
        self, route: str, *ids: object, body: Any = None, status: int | None = None, **query: Any
    ) -> Any:
        """`route` is as in "GET /threads/{} long": a method, a path, and maybe a case."""
        method, path, *_ = route.split()
        path = path.format(*(quote(str(one), safe="") for one in ids))
        is_admin = re.match("/admin|/metrics", path)
        connection = self.site.connection(self.site.admin_url if is_admin else self.site.url)
        target = f"{'' if is_admin else API_PREFIX}{path}?{urlencode(query)}".rstrip("?")
        headers = {"Authorization": f"Bearer {self.token}"}
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        began = time.perf_counter()
        connection.request(method, target, body, headers)
        answer = connection.getresponse()
        kind = answer.getheader("Content-Type", "")
        content = b"" if "event-stream" in kind else answer.read()
        self.site.times[route, self.is_big].append(1000 * (time.perf_counter() - began))
        if not answer.isclosed():
            answer.close()
            connection.close()
        is_expected = answer.status == status if status else answer.status < 300
        assert is_expected, f"{method} {target} answered {answer.status}: {content!r}"
        return json.loads(content) if content and "json" in kind else content

    def using(self, token: str) -> "Caller":
        return Caller(self.site, token, self.address, self.id, self.is_big)

    def as_operator(self, token_file: str = "admin.token") -> "Caller":
        return self.using((self.site.db.settings.data_dir / token_file).read_text().strip())

    def others(self, count: int) -> list[str]:
        some = map(cast.address, dice.sample(range(1, self.site.accounts), count + 1))
        return [one for one in some if one != self.address][:count]

    def link(self, purpose: str, account_id: int | None, **about: Any) -> str:
        """The token that an email would have brought."""
        with self.site.db.transaction() as tx:
            url = issue_url(tx, new_link(tx, purpose, HOUR, account_id, about=about).id)
        return str(url).rpartition("/")[2]


Errand = Callable[[Caller], None]
"""One person's way through a few routes."""


class Errands(list[Errand]):
    def add(self, errand: Errand) -> Errand:
        self.append(errand)
        return errand
