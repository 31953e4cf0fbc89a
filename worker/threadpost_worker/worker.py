"""A whole worker."""

import asyncio

from threadpost.core.database import Database
from threadpost.files.store import BlobStore
from threadpost.mailbox.search.follow import keep_indexing
from threadpost.peers.client import PeerClient
from threadpost.peers.directory import Directory
from threadpost.signup.notify import keep_notifying
from threadpost_worker.courier import Courier
from threadpost_worker.housekeeping import keep_house
from threadpost_worker.kinds import job_kinds
from threadpost_worker.scheduler import Scheduler


async def run_worker(
    db: Database, store: BlobStore, client: PeerClient, directory: Directory
) -> None:
    """Until cancelled."""
    kinds = job_kinds(db, store, client, directory)
    scheduler = Scheduler(db, kinds, Courier(db, store, client, directory))
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(scheduler.run())
        tasks.create_task(keep_house(db))
        tasks.create_task(keep_indexing(db))
        tasks.create_task(keep_notifying(db))
