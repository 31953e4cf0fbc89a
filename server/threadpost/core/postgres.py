"""PostgreSQL: many writers, with wake-ups over LISTEN and NOTIFY."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

import psycopg
import structlog
from sqlalchemy import URL, Connection, Engine, create_engine, event, text

from threadpost.core.backend import JSON_CODEC, Deliver
from threadpost.core.prepared import Prepared
from threadpost.core.wakeups import EVERYONE, pack

log = structlog.get_logger()

APPLICATION = "threadpost"
"""Starts the `application_name` of our connections. The rest tells the processes apart."""

_CHANNEL = "threadpost"
_NOTIFY = Prepared(text(f"SELECT pg_notify('{_CHANNEL}', :message)"))
_RECONNECT_SECONDS = 1
# A server that vanishes without a word is noticed in half a minute, not in two hours.
_PATIENCE = {
    "connect_timeout": "10",
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


class Postgres:
    is_embedded = False

    def __init__(self, url: URL) -> None:
        self._own_name = secrets.token_hex(8)
        name = {"application_name": f"{APPLICATION} {self._own_name}"}
        self._url = url.update_query_dict({**_PATIENCE, **url.query, **name})
        self.engine = self._open()
        event.listen(self.engine, "connect", _prefer_indexes)
        event.listen(self.engine, "connect", _overrule_defaults)
        self._readers = self._open(isolation_level="REPEATABLE READ")

    def _open(self, **options: Any) -> Engine:
        return create_engine(
            self._url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_use_lifo=True,
            pool_size=8,
            max_overflow=-1,  # the number of threads is the limit
            client_encoding="utf8",
            **JSON_CODEC,
            **options,
        )

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._readers.begin() as connection:
            yield connection

    @contextmanager
    def writing(self, topics: set[str]) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            yield connection
            for part in pack(topics):
                _NOTIFY.run(connection, [{"message": f"{self._own_name} {part}"}])

    @asynccontextmanager
    async def listening(self, deliver: Deliver) -> AsyncIterator[None]:
        task = asyncio.create_task(self._keep_listening(deliver))
        try:
            yield
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def _keep_listening(self, deliver: Deliver) -> None:
        while True:
            try:
                await self._listen(deliver)
            except psycopg.Error as error:
                log.warning("database_unreachable", reason=str(error).partition("\n")[0])
                await asyncio.sleep(_RECONNECT_SECONDS)

    async def _listen(self, deliver: Deliver) -> None:
        address = self._url.set(drivername="postgresql").render_as_string(hide_password=False)
        async with await psycopg.AsyncConnection.connect(address, autocommit=True) as connection:
            await connection.execute(f"LISTEN {_CHANNEL}")
            deliver([EVERYONE])  # for what was announced while nobody listened
            async for notice in connection.notifies():
                sender, *topics = notice.payload.split()
                if sender != self._own_name:
                    deliver(topics)

    def empty_log(self) -> None:
        """The server recycles its own."""

    def close(self) -> None:
        self._readers.dispose()
        self.engine.dispose()


def _prefer_indexes(connection: psycopg.Connection[Any], _record: object) -> None:
    """Writers find rows by key. A plan made while a table was small would go on scanning it."""
    connection.execute("SET enable_seqscan = off; SET enable_hashjoin = off; SET jit = off")
    connection.commit()


def _overrule_defaults(connection: psycopg.Connection[Any], _record: object) -> None:
    """An answer promises that its commit is on disk, and a writer reads anew after each lock."""
    connection.execute("""
        SET default_transaction_isolation = 'read committed';
        SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'
    """)
    connection.commit()
