"""The data sets: built once, kept between runs, and served by the real command."""

import json
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg

from features.stack.interface import wait_for
from features.stack.local_postgres import LocalPostgres
from features.stack.processes import Processes
from threadpost.core.database import SQLITE_FILE, Database
from threadpost.core.settings import SETTINGS_FILE, load_settings
from threadpost.files.store import open_blob_store
from threadpost.mailbox.archive.importing import index_everything
from threadpost.transfer.copy_rows import copy_rows
from threadpost_cli.founding import found_domain

from .cast import DOMAIN
from .populate import populate

THREADPOST = [sys.executable, "-m", "threadpost_cli"]
_OWN_FOLDER = """
    SELECT current_setting('data_directory') || '/base/' || oid FROM pg_database
    WHERE datname = current_database()
"""
_SETTINGS = 'send_rate_per_day = 0\ndescriptor_cache_seconds = 1_000_000_000\nsignup = "open"\n'


@dataclass(frozen=True)
class DataSet:
    folder: Path
    url: str | None
    """Of its database on PostgreSQL."""
    nowhere: str
    """An `ip:port` of ours that refuses connections. Every peer and mail server is there."""

    def open(self) -> closing[Database]:
        settings = load_settings(self.folder).model_copy(update={"database_url": self.url})
        return closing(Database(settings))

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {
            "THREADPOST_DATA_DIR": str(self.folder),
            "THREADPOST_DATABASE_URL": self.url or "",
            "THREADPOST_CONNECT_TO": json.dumps({"*": self.nowhere}),
            "THREADPOST_MAIL_URL": f"smtps://{self.nowhere}",
            "THREADPOST_REGISTRAR": "true",
        }

    @contextmanager
    def running(self, *command: str) -> Iterator[dict[str, str]]:
        """`serve` or `worker`. Gives its log line `started`."""
        log_file = self.folder.with_suffix(".log")
        with log_file.open("w") as log:
            process = subprocess.Popen(
                [*THREADPOST, *command], env=self.environment, stdout=log, stderr=log
            )

        def started() -> list[str]:
            assert process.poll() is None, log_file.read_text()
            return [line for line in log_file.read_text().splitlines() if '"started"' in line]

        with process:
            try:
                wait_for(started, f"{command[0]} to start")
                yield json.loads(started()[0])
            finally:
                process.terminate()


class Shelf(ExitStack):
    """A folder of data sets, with a PostgreSQL server of its own."""

    def __init__(self, folder: Path, on_postgres: bool) -> None:
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.on_postgres, self._server_url = folder, on_postgres, ""
        self._refuser = self.enter_context(socket.socket())
        self._refuser.bind(("127.0.0.1", 0))
        if on_postgres:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
            server = LocalPostgres(folder / "postgres", Processes(folder))
            self._server_url = server.start(port)
            self.callback(server.stop)
            wait_for(self._is_up, "PostgreSQL to start")

    def get(self, messages: int) -> DataSet:
        """Builds what is not there yet. PostgreSQL gets a copy of what SQLite has."""
        data = original = self._name(f"sqlite_{messages}", on_postgres=False)
        if not (original.folder / "built").exists():
            _build(self._clear(original), messages)
        if self.on_postgres:
            data = self._name(f"postgres_{messages}", on_postgres=True)
            if not (data.folder / "built").exists():
                _copy(original, self._clear(data))
        _read_into_memory(data)
        return data

    @contextmanager
    def scratch(self, name: str) -> Iterator[DataSet]:
        """With no folder yet, and an empty database."""
        data = self._clear(self._name(name, self.on_postgres))
        try:
            yield data
        finally:
            self._clear(data)

    def _name(self, name: str, on_postgres: bool) -> DataSet:
        url = f"{self._server_url.rpartition('/')[0]}/{name}" if on_postgres else None
        return DataSet(self.folder / name, url, "{}:{}".format(*self._refuser.getsockname()))

    def _clear(self, data: DataSet) -> DataSet:
        shutil.rmtree(data.folder, ignore_errors=True)
        if data.url:
            name = data.folder.name
            _execute(self._server_url, f"DROP DATABASE IF EXISTS {name}", f"CREATE DATABASE {name}")
        return data

    def _is_up(self) -> bool:
        try:
            _execute(self._server_url)
        except psycopg.OperationalError:
            return False
        return True


def _execute(url: str, *statements: str) -> None:
    with psycopg.connect(url, autocommit=True) as connection:
        for statement in statements:
            connection.execute(statement)


def _read_into_memory(data: DataSet) -> None:
    """The sweep measures a server whose files the system has cached, not its disk."""
    files = [data.folder / SQLITE_FILE]
    if data.url:
        with psycopg.connect(data.url) as connection:
            [(folder,)] = connection.execute(_OWN_FOLDER)
        files = list(Path(folder).iterdir())
    subprocess.run(["cat", *files], stdout=subprocess.DEVNULL, check=True)


def _build(data: DataSet, messages: int) -> None:
    found_domain(data.folder, DOMAIN)
    with (data.folder / SETTINGS_FILE).open("a") as settings:
        settings.write(_SETTINGS)
    with data.open() as db:
        populate(db, open_blob_store(db.settings), messages)
    (data.folder / "built").touch()


def _copy(original: DataSet, data: DataSet) -> None:
    print(f"Copying {original.folder.name} to PostgreSQL", flush=True)
    others = shutil.ignore_patterns(f"{SQLITE_FILE}*", "built")
    shutil.copytree(original.folder, data.folder, ignore=others)
    with original.open() as old, data.open() as new:
        with old.snapshot() as source, new.transaction() as target:
            copy_rows(source, target, lambda *_: None)
        index_everything(new)
    _execute(str(data.url), "VACUUM ANALYZE")
    (data.folder / "built").touch()
