"""SQLite: one file in WAL mode, synced at every commit, with wake-ups over Unix datagrams."""

import asyncio
import fcntl
import os
import secrets
import socket
import sqlite3
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, text

from threadpost.core.backend import JSON_CODEC, Deliver
from threadpost.core.prepared import Prepared
from threadpost.core.wakeups import EVERYONE, pack

_BUSY_TIMEOUT_SECONDS = 60
_SHORTEST_SOCKET_QUEUE = 10  # Linux's default net.unix.max_dgram_qlen
_BEGIN = Prepared(text("BEGIN IMMEDIATE"))
_LONGEST_SOCKET_FOLDER = 85  # a socket's whole path must fit in 104 bytes


class Sqlite:
    is_embedded = True

    def __init__(self, path: Path) -> None:
        self.path = path
        self.engine = _open(path)
        # Kept here, since a trip through SQLAlchemy's pool costs more than most queries do.
        self._idle_readers: list[Connection] = []
        self._writer: Connection | None = None
        self._one_writer = threading.Lock()
        folder = path.with_name(f"{path.name}-wake")
        folder.mkdir(mode=0o700, exist_ok=True)
        self._folder_fd = os.open(folder, os.O_RDONLY)
        is_short = len(bytes(folder)) <= _LONGEST_SOCKET_FOLDER
        self._sockets = folder if is_short else Path(f"/proc/self/fd/{self._folder_fd}")
        self._own_socket = secrets.token_hex(8)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            connection = self._idle_readers.pop()
        except IndexError:
            connection = self.engine.connect()
            # Any commit empties a reader's cache, so a larger one only holds memory.
            _driver(connection).execute("PRAGMA cache_size = -500")
        driver = _driver(connection)
        driver.execute("BEGIN")
        try:
            yield connection
        finally:
            driver.rollback()
            self._idle_readers.append(connection)

    @contextmanager
    def writing(self, topics: set[str]) -> Iterator[Connection]:
        with self._one_writer, self._turn():
            connection = self._writer = self._writer or self.engine.connect()
            driver = _driver(connection)
            try:
                with connection.begin():
                    _BEGIN.run(connection, [{}])
                    yield connection
            finally:
                if not connection.invalidated:
                    driver.rollback()  # a commit that fails can leave its transaction open
        for part in pack(topics):
            self._announce(part.encode())

    def empty_log(self) -> None:
        """Erased text stays in the log, and in the file, until then. It waits for no reader."""
        with self._one_writer, self._turn(), closing(sqlite3.connect(self.path, timeout=0)) as own:
            own.executescript("PRAGMA fullfsync = ON; PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """SQLite waits for its lock by sleeping, so a busy process would starve the others."""
        fcntl.flock(self._folder_fd, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(self._folder_fd, fcntl.LOCK_UN)

    def _announce(self, message: bytes) -> None:
        for name in os.listdir(self._folder_fd):  # noqa: PTH208
            if name == self._own_socket:
                continue
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                try:
                    sender.sendto(message, socket.MSG_DONTWAIT, str(self._sockets / name))
                except ConnectionRefusedError:  # its process was killed
                    (self._sockets / name).unlink(missing_ok=True)
                except OSError:  # it is gone, or its queue is full, which it will notice
                    pass

    @asynccontextmanager
    async def listening(self, deliver: Deliver) -> AsyncIterator[None]:
        loop, path = asyncio.get_running_loop(), self._sockets / self._own_socket
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as receiver:
            receiver.bind(str(path))
            receiver.setblocking(False)
            loop.add_reader(receiver, lambda: deliver(_drain(receiver)))
            try:
                yield
            finally:
                loop.remove_reader(receiver)
                path.unlink(missing_ok=True)

    def close(self) -> None:
        for connection in filter(None, [*self._idle_readers, self._writer]):
            connection.close()
        os.close(self._folder_fd)


def _drain(receiver: socket.socket) -> set[str]:
    messages = []
    try:
        while True:
            messages.append(receiver.recv(4096).decode())
    except BlockingIOError:
        may_have_overflowed = len(messages) >= _SHORTEST_SOCKET_QUEUE
        return {EVERYONE} if may_have_overflowed else set(" ".join(messages).split())


def _open(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={
            "timeout": _BUSY_TIMEOUT_SECONDS,
            "isolation_level": None,
            "check_same_thread": False,
        },
        hide_parameters=True,
        poolclass=NullPool,
        **JSON_CODEC,
    )
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.executescript(
        """
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = FULL;
        PRAGMA fullfsync = ON;
        PRAGMA foreign_keys = ON;
        PRAGMA secure_delete = ON;
        PRAGMA journal_size_limit = 67108864;
        """
    )


def _driver(connection: Connection) -> sqlite3.Connection:
    driver: sqlite3.Connection = connection.connection.driver_connection  # type: ignore[assignment]
    return driver
