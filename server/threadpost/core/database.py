"""The way to the database. Actions are plain functions whose first argument is a Transaction."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from threadpost.core.backend import Backend
from threadpost.core.clock import Clock
from threadpost.core.errors import SetupError
from threadpost.core.remembered import FORGET, Remembered
from threadpost.core.settings import Settings
from threadpost.core.sqlite import Sqlite
from threadpost.core.transaction import Transaction
from threadpost.core.wakeups import Wakeups
from threadpost.core.writer import Writer

P = ParamSpec("P")
Item = TypeVar("Item")
Result = TypeVar("Result")

SQLITE_FILE = "threadpost.db"
_POSTGRES_WRITERS = 3
_READERS = 6


class Database:
    """Commands use `transaction` and `snapshot`; servers await the rest, inside `running`."""

    _writer: Writer

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.clock = Clock(settings.clock_offset_file)
        self.wakeups = Wakeups()
        self._remembered = Remembered(self.clock)
        # Not the default pool, where a blob store that hangs would take every thread.
        self._readers = ThreadPoolExecutor(_READERS, "reader")
        self.backend = _open_backend(settings)

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self.backend.close()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        topics: set[str] = set()
        with self.backend.writing(topics) as connection:
            yield Transaction(connection, self.settings, self.clock.now(), topics)
        if FORGET in topics:
            self._remembered.forget()

    @contextmanager
    def snapshot(self) -> Iterator[Transaction]:
        with self.backend.reading() as connection:
            yield Transaction(connection, self.settings, self.clock.now())

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        threads = 1 if self.backend.is_embedded else _POSTGRES_WRITERS
        self._writer = Writer(self.transaction, self.wakeups.deliver, threads)
        try:
            async with self.backend.listening(self.wakeups.deliver):
                with self.wakeups.calling(self._remembered.forget, FORGET):
                    yield
        finally:
            await self._writer.stop()

    async def write(
        self,
        action: Callable[Concatenate[Transaction, P], Result],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Result:
        """Run an action, and return once it is on disk. If it raises, it has changed nothing."""
        result: Result = await self._writer.submit(_OneByOne(action), (args, kwargs))
        return result

    async def write_together(
        self, action: Callable[[Transaction, list[Item]], Sequence[Result]], item: Item
    ) -> Result:
        """The same for an action that takes a list: it gets every item that is waiting for it."""
        result: Result = await self._writer.submit(action, item)
        return result

    def riding(
        self, topic: str, action: Callable[[Transaction], Result]
    ) -> AbstractContextManager[asyncio.Future[Result]]:
        """Within the block, a transaction that wakes the topic may run the action as well, which
        saves a sync to disk. If none did, the answer is cancelled. A topic has one rider."""
        return self._writer.riding(topic, _OneByOne(action), ((), {}))

    async def read(
        self,
        query: Callable[Concatenate[Transaction, P], Result],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Result:
        """Run a query of small, bounded cost. On SQLite that is quickest on the event loop."""
        if self.backend.is_embedded:
            return self._read(query, *args, **kwargs)
        return await self.read_at_length(query, *args, **kwargs)

    async def recall(self, query: Callable[[Transaction, Item], Result], key: Item) -> Result:
        """`read`, for an answer that may be reused until an action wakes FORGET."""
        return await self._remembered.get((query, key), lambda: self.read(query, key))

    async def read_at_length(
        self,
        query: Callable[Concatenate[Transaction, P], Result],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Result:
        """Run a query that may take long, off the event loop."""
        read = partial(self._read, query, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._readers, read)

    def _read(self, query: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Result:
        try:
            with self.snapshot() as tx:
                return query(tx, *args, **kwargs)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        with self.snapshot() as tx:  # the connection had died in the pool
            return query(tx, *args, **kwargs)


class _OneByOne:
    """Lets the writer treat a plain action as a list of one."""

    def __init__(self, action: Callable[..., Any]) -> None:
        self._action = action

    def __call__(self, tx: Transaction, calls: list[Any]) -> list[Any]:
        return [self._action(tx, *args, **kwargs) for args, kwargs in calls]


def _open_backend(settings: Settings) -> Backend:
    if settings.database_url is None:
        return Sqlite(settings.data_dir / SQLITE_FILE)
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() == "sqlite" and url.database:
        return Sqlite(settings.data_dir / Path(url.database))
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        from threadpost.core.postgres import Postgres  # its driver costs memory

        return Postgres(url)
    raise SetupError("A database URL looks like postgresql://user@host/name or sqlite:///file.")
