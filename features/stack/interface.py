"""What steps may ask of a stack. `local.py` and `compose.py` supply the few parts that differ.

A stack keeps its state outside this process, so parallel runs of behave share one. Whatever stops
a Domain, changes its settings or moves the clock belongs in a `@serial` story.
"""

import base64
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal

import httpx

from deploy.control import ControlFolder
from deploy.databases import create_database, drop_database

from .clock import Clock
from .mail import MailSink
from .plain_http import plain_client
from .proxy import FaultProxy, client_through_proxy

Part = Literal["api", "worker"]
PARTS: tuple[Part, ...] = ("api", "worker")
PATIENCE_SECONDS = 180
GRACE_SECONDS = 20  # From a polite stop to SIGKILL.


class StackError(Exception):
    """The stack could not do what was asked. The message says why."""


@dataclass(frozen=True)
class Outcome:
    """How a command ended."""

    status: int
    stdout: str
    stderr: str


class Domain(ABC):
    """One Domain: an API process, a separate worker, and a database."""

    def __init__(
        self, name: str, url: str, admin_url: str, home: PurePosixPath, control: ControlFolder
    ) -> None:
        self.name = name
        self.url = url  # The public API over plain HTTP, not through the fault proxy.
        self.admin_url = admin_url
        self.home = home  # A folder that the Domain's commands may write in, as they see it.
        self.control = control

    @cached_property
    def admin_token(self) -> str:
        return self.read(self.data_dir / "admin.token").decode().strip()

    @property
    def data_dir(self) -> PurePosixPath:
        return PurePosixPath(self.control.settings(self.name)["THREADPOST_DATA_DIR"])

    @property
    def public_url(self) -> str:
        """What links in its email start with. Steps cannot reach it; they use `url`."""
        return self.control.settings(self.name)["THREADPOST_PUBLIC_URL"]

    def signing_key(self) -> bytes:
        """The 32-byte seed of the Ed25519 key that the Domain signs with now."""
        return base64.b64decode(self.read(self.data_dir / "signing.key"))

    def stop(self, *parts: Part) -> None:
        """Ends "api", "worker" or by default both, politely, and waits until they are gone."""
        self._end(parts or PARTS, force=False)

    def kill(self, *parts: Part) -> None:
        """The same with SIGKILL."""
        self._end(parts or PARTS, force=True)

    def start(self, *parts: Part) -> None:
        """Starts whichever of the parts is not running, and waits until the API answers."""
        self.launch(*parts)
        if "api" in (parts or PARTS):
            self.wait_until_ready()

    def launch(self, *parts: Part) -> None:
        """`start` without the waiting."""
        for part in parts or PARTS:
            if not self.is_running(part):
                self._launch(part)

    def restart(self) -> None:
        self.stop()
        self.start()

    def wait_until_ready(self) -> None:
        def ready() -> bool:
            if not self.is_running("api"):
                raise StackError(f"{self.name} has exited:\n{self.log_tail()}")
            return answers(f"{self.url}/healthz") and answers(self.admin_url, any_status=True)

        wait_for(ready, f"{self.name} to answer")

    @contextmanager
    def override(self, **settings: object) -> Iterator[None]:
        """Restarts the Domain with other settings, and again with the old ones afterwards.

        `override(allowed_peers=["example.com"])` sets THREADPOST_ALLOWED_PEERS; None unsets one.
        Overrides nest. In a step: `context.exit_stack.enter_context(domain.override(...))`.
        """
        with self.control.overriding(self.name, settings, then=self.restart):
            self.restart()
            yield

    @contextmanager
    def on_new_sqlite(self) -> Iterator[None]:
        """Runs the Domain on an empty SQLite data folder, with its own key and admin token.

        A story may move, restore or ruin that folder: afterwards the Domain has its old data back.
        """
        old, new = self.data_dir, self.home / f"data-{time.time_ns()}"
        settings = {"data_dir": str(new), "database_url": None}
        self.stop()
        with self.control.overriding(self.name, settings, then=self.start):
            try:
                self.run("init", self.name)
                self.execute(["cp", f"{old}/signing.key", f"{old}/admin.token", str(new)])
                self.start()
                yield
            finally:
                self.stop()
                self.execute(["rm", "-rf", str(new)])

    def run(self, *arguments: str, stdin: str = "", check: bool = True) -> Outcome:
        """Runs `threadpost ARGUMENTS` with the Domain's settings, whether or not it is up."""
        outcome = self.execute(["threadpost", *arguments], stdin)
        if check and outcome.status != 0:
            command = " ".join(arguments)
            raise StackError(f"`threadpost {command}` failed on {self.name}:\n{outcome.stderr}")
        return outcome

    def rotate_key(self) -> None:
        self.run("key", "rotate")

    def log_tail(self, lines: int = 15) -> str:
        """The last lines of the API's and the worker's logs, under headings."""
        return "\n".join(f"--- {self.name} {part}\n{self._log(part, lines)}" for part in PARTS)

    @abstractmethod
    def is_running(self, part: Part) -> bool: ...

    @abstractmethod
    def execute(self, command: Sequence[str], stdin: str = "") -> Outcome:
        """Runs any command where the Domain runs, with its settings."""

    @abstractmethod
    def read(self, path: PurePosixPath) -> bytes:
        """A file under `home`."""

    @abstractmethod
    def _launch(self, part: Part) -> None: ...

    @abstractmethod
    def _end(self, parts: Sequence[Part], force: bool) -> None: ...

    @abstractmethod
    def _log(self, part: Part, lines: int) -> str: ...


@dataclass
class Stack:
    kind: Literal["local", "docker"]
    database: Literal["sqlite", "postgres"]
    domains: dict[str, Domain]
    control: ControlFolder
    proxy: FaultProxy
    mail: MailSink
    peer_url: str  # The test peer over plain HTTP, for scripting it.
    proxy_address: str  # host:port, where the proxy ends TLS for every webmail.* host.
    process_folder: Path  # Where the runner keeps track of the processes that it starts.
    postgres: Callable[[], str]  # Starts the server if need be, and gives a superuser's URL.
    check_services: Callable[
        [], None
    ]  # Raises, with its log, if the proxy, sink or peer has exited.

    @property
    def clock(self) -> Clock:
        return Clock(self.control.clock_file)

    @property
    def ca_file(self) -> Path:
        return self.control.ca_file

    def domain(self, name: str) -> Domain:
        if name not in self.domains:
            raise StackError(f"This stack has no Domain {name}, only {', '.join(self.domains)}.")
        return self.domains[name]

    def federation_client(self) -> httpx.Client:
        """A client whose requests to https://webmail.NAME go through the proxy, over real TLS."""
        return client_through_proxy(self.proxy_address, self.ca_file)

    @contextmanager
    def empty_postgres_database(self) -> Iterator[str]:
        """The URL, as Domains reach it, of a new database that is dropped afterwards."""
        server, name = self.postgres(), f"scratch_{time.time_ns()}"
        url = create_database(server, name)
        try:
            yield url
        finally:
            drop_database(server, name)

    def log_tails(self, lines: int = 15) -> str:
        return "\n".join(domain.log_tail(lines) for domain in self.domains.values())

    def make_ready(self) -> None:
        """Waits for everything, and undoes what a killed run left: faults, overrides, outages."""
        for domain in self.domains.values():
            if self.control.drop_overrides(domain.name):
                domain.stop()
            domain.launch()
        wait_for(self._services_answer, "the proxy, the mail sink and the test peer")
        self.proxy.disarm_all()
        for domain in self.domains.values():
            domain.wait_until_ready()

    def _services_answer(self) -> bool:
        self.check_services()
        urls = (self.proxy.url, self.mail.url, self.peer_url)
        return all(answers(f"{url}/healthz") for url in urls)


def answers(url: str, any_status: bool = False) -> bool:
    try:
        with plain_client() as client:
            return client.get(url).is_success or any_status
    except httpx.TransportError:
        return False


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise StackError(f"Waited {PATIENCE_SECONDS} seconds for {what}.")
        time.sleep(0.1)
