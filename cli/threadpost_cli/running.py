"""A running Domain: the database, the listeners and the worker, put together."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import structlog

from threadpost.core.database import Database
from threadpost.files.store import open_blob_store
from threadpost.peers.client import PeerClient
from threadpost.peers.directory import Directory
from threadpost_cli.listeners import Listener, Server

log = structlog.get_logger()


@dataclass(frozen=True)
class Listeners:
    public: Listener
    admin: Listener


@asynccontextmanager
async def reaching_peers(db: Database) -> AsyncIterator[tuple[PeerClient, Directory]]:
    client = PeerClient(db.settings, db.clock)
    async with db.running():
        try:
            yield client, Directory(db, client)
        finally:
            await client.close()


async def run_domain(
    db: Database, listeners: Listeners | None, stop: asyncio.Event, *, with_worker: bool
) -> None:
    """Until `stop` is set. Requests in flight are answered first, and then the worker ends."""
    from threadpost.admin.app import create_admin_app
    from threadpost.app import create_app
    from threadpost_worker.worker import run_worker

    store = open_blob_store(db.settings)
    async with reaching_peers(db) as (client, directory), asyncio.TaskGroup() as tasks:
        worker = (
            tasks.create_task(run_worker(db, store, client, directory)) if with_worker else None
        )
        servers = []
        if listeners is not None:
            servers = [
                Server(create_app(db, store, directory), listeners.public, db.settings),
                Server(create_admin_app(db, directory), listeners.admin, db.settings),
            ]
        await _serve(servers, stop)
        if worker is not None:
            worker.cancel()


async def _serve(servers: Sequence[Server], stop: asyncio.Event) -> None:
    async with asyncio.TaskGroup() as tasks:
        for server in servers:
            tasks.create_task(server.serve_listener())
        await stop.wait()
        for server in servers:
            server.should_exit = True
