"""Keeping the index close behind the mail."""

import asyncio

import structlog

from threadpost.core.database import Database
from threadpost.mailbox.search.index import index_some, is_behind
from threadpost.threads.ledger import SEARCH_TOPIC

log = structlog.get_logger()

_GATHER_SECONDS = 0.5
_AFTER_A_FAILURE_SECONDS = 5


async def keep_indexing(db: Database) -> None:
    """Until cancelled. Any number of workers may do it at once."""
    with db.wakeups.event(SEARCH_TOPIC) as woken:
        while True:
            woken.clear()
            try:
                await catch_up(db)
            except Exception:
                log.exception("indexing_failed")
                await asyncio.sleep(_AFTER_A_FAILURE_SECONDS)
                continue
            await woken.wait()
            await asyncio.sleep(_GATHER_SECONDS)


async def catch_up(db: Database) -> None:
    """Each batch is its own action, so mail goes on between them."""
    is_more = await db.read(is_behind)
    while is_more:
        is_more = await db.write(index_some)
