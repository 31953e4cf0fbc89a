"""One real Domain, running in a thread of the test's process."""

import asyncio
import tempfile
import threading
from contextlib import closing
from functools import cache
from pathlib import Path

import httpx
import uvloop
from sqlalchemy import select

from tests.support.machine import eventually
from tests.support.person import Person
from threadpost.accounts.create import create_account
from threadpost.accounts.passwords import hash_password
from threadpost.accounts.schemas import NewAccount
from threadpost.accounts.sealing import SEALING_KEY_FILE
from threadpost.accounts.sessions import start_session
from threadpost.admin.invariants import find_faults
from threadpost.admin.token import ADMIN_TOKEN_FILE, ensure_token
from threadpost.core.database import SQLITE_FILE, Database
from threadpost.core.settings import Settings
from threadpost.migrations.upgrade import migrate
from threadpost.outbox.tables import jobs
from threadpost.peers.keyring import Keyring
from threadpost_cli.listeners import listen
from threadpost_cli.running import Listeners, run_domain

PASSWORD = "correct horse battery"
UNLIMITED = {"send_rate_per_day": 0, "peer_rate_per_minute": 0, "peer_rate_per_day": 0}

_hash_once = cache(hash_password)


def migrate_database(folder, url=None):
    with closing(Database(Settings(domain="a.test", data_dir=folder, database_url=url))) as db:
        migrate(db)


@cache
def _migrated_sqlite():
    """Migrating takes longer than most tests do, so each starts from a copy."""
    with tempfile.TemporaryDirectory() as folder:
        migrate_database(Path(folder))
        return Path(folder, SQLITE_FILE).read_bytes()


class Domain:
    def __init__(self, network, name, settings):
        self.network, self.name, self.port = network, name, network.route(name)
        self.url = f"https://127.0.0.1:{self.port}"
        self.data_dir = network.folder / name
        self.data_dir.mkdir()
        (self.data_dir / "threadpost.toml").write_text(f'domain = "{name}"\n')
        self.pem = self.data_dir / "tls.pem"
        certificate = network.authority.issue_cert(f"webmail.{name}", "127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(self.pem)
        self._settings = {
            "ca_file": network.ca_file,
            "clock_offset_file": network.offset_file,
            "database_url": network.new_database(),
            **settings,
        }
        self._clients, self._thread = [], None
        self.http = self.client()
        if self._settings["database_url"] is None:
            (self.data_dir / SQLITE_FILE).write_bytes(_migrated_sqlite())
        self._open()
        migrate(self.db)
        Keyring(self.data_dir).rotate(self.db.clock.now())
        ensure_token(self.data_dir / SEALING_KEY_FILE)

    def _open(self):
        settings = Settings(domain=self.name, data_dir=self.data_dir, **self._settings)
        # The very same dictionary, so that Domains which are added later can be reached.
        self.db = Database(settings.model_copy(update={"connect_to": self.network.routes}))

    def start(self, *, worker=True):
        public = listen("127.0.0.1", self.port, self.pem, self.pem)
        listeners = Listeners(public, listen("127.0.0.1", 0))
        token = ensure_token(self.data_dir / ADMIN_TOKEN_FILE)
        self.admin = self.client(f"{listeners.admin.url}/admin", token)
        self._loop, self._stop = uvloop.new_event_loop(), asyncio.Event()
        self._is_stopping = False
        running = run_domain(self.db, listeners, self._stop, with_worker=worker)
        self._thread = threading.Thread(target=self._run, args=[running], daemon=True)
        self._thread.start()
        eventually(lambda: self.http.get("/healthz").is_success)

    def _run(self, running):
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(running)

    def begin_to_stop(self):
        if self._thread is not None and not self._is_stopping:
            self._is_stopping = True
            for client in self._clients:
                client._transport.close()  # drops its connections, and leaves it usable
            self._loop.call_soon_threadsafe(self._stop.set)

    def stop(self):
        if self._thread is not None:
            self.begin_to_stop()
            self._thread.join()
            self._thread = None

    def restart(self, *, worker=True, **settings):
        self.stop()
        self.db.close()
        self._settings |= settings
        self._open()
        self.start(worker=worker)

    def close(self):
        self.stop()
        with self.db.snapshot() as tx:
            faults = find_faults(tx)
        self.db.close()
        assert faults == [], f"{self.name} broke its invariants"

    def client(self, base_url=None, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        client = httpx.Client(
            base_url=base_url or self.url,
            headers=headers,
            verify=self.network.tls,
            timeout=60,
            trust_env=False,
        )
        self._clients.append(client)
        return client

    def person(self, local_part, **details):
        """A new account with the password PASSWORD, signed in."""
        details.setdefault("name", local_part.capitalize())
        new = NewAccount(address=f"{local_part}@{self.name}", **details)
        with self.db.transaction() as tx:
            account = create_account(tx, new, _hash_once(PASSWORD))
            token = start_session(tx, account.id).token
        return Person(self, account, token)

    def busy_jobs(self):
        with self.db.snapshot() as tx:
            is_busy = jobs.c.envelope_id.is_not(None) | (jobs.c.due_at <= tx.now)
            return tx.all(select(jobs).where(jobs.c.finished_at.is_(None), ~jobs.c.owed, is_busy))
