"""A running Domain: the database, the listeners and the worker, put together."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import structlog

from threadpost.admin.traffic import Observed, Traffic
from threadpost.core.database import Database
from threadpost.files.store import BlobStore, open_blob_store
from threadpost.peers.client import PeerClient
from threadpost.peers.directory import Directory
from threadpost_cli.listeners import Listener, Server
from threadpost_cli.pulse import keep_pulse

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
    from threadpost_worker.worker import run_worker

    store = open_blob_store(db.settings)
    async with reaching_peers(db) as (client, directory), asyncio.TaskGroup() as tasks:
        servers = _make_servers(db, store, directory, listeners) if listeners else []
        background = [tasks.create_task(keep_pulse(db, with_worker=with_worker))]
        if with_worker:
            background.append(tasks.create_task(run_worker(db, store, client, directory)))
        urls = {"url": listeners.public.url, "admin_url": listeners.admin.url} if listeners else {}
        log.info("started", domain=db.settings.domain, worker=with_worker, **urls)
        await _serve(servers, stop)
        for task in background:
            task.cancel()


def _make_servers(
    db: Database, store: BlobStore, directory: Directory, listeners: Listeners
) -> list[Server]:
    from threadpost.admin.app import create_admin_app
    from threadpost.admin.disk import DiskFloor
    from threadpost.app import create_app

    traffic, log_all = Traffic(), db.settings.log_level == "debug"
    public = DiskFloor(create_app(db, store, directory), db.settings)
    admin = create_admin_app(db, directory, traffic)
    return [
        Server(Observed(public, traffic, log_all=log_all), listeners.public, db.settings),
        Server(Observed(admin, Traffic(), log_all=log_all), listeners.admin, db.settings),
    ]


async def _serve(servers: Sequence[Server], stop: asyncio.Event) -> None:
    async with asyncio.TaskGroup() as tasks:
        for server in servers:
            tasks.create_task(server.serve_listener())
        await stop.wait()
        for server in servers:
            server.should_exit = True
