"""Keeping the index close behind the mail."""

import asyncio

import structlog

from threadpost.core.clock import DAY, HOUR, MINUTE
from threadpost.core.database import Database
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.index import fold_long_bodies, index_some, is_behind
from threadpost.mailbox.search.words import words_of
from threadpost.threads.ledger import SEARCH_TOPIC

log = structlog.get_logger()

_GATHER_SECONDS = 0.5
_AFTER_A_FAILURE_SECONDS = 5


async def keep_indexing(db: Database) -> None:
    """Until cancelled. Any number of workers may do it at once."""
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(_follow(db))
        tasks.create_task(_keep_compacting(db))


async def _keep_compacting(db: Database) -> None:
    """FTS5 removes a message by noting its words again, and only a merge rids the file of them.
    GIN keeps new entries in a list, which every search reads whole until it is merged."""
    every = DAY if db.backend.is_embedded else MINUTE
    due_at = db.clock.now() + min(every, HOUR)
    while True:
        await db.clock.wait(asyncio.Event(), due_at)
        due_at = db.clock.now() + every
        try:
            is_more = await db.write(_compact, is_first_step=True)
            while is_more:
                is_more = await db.write(_compact, is_first_step=False)
        except Exception:
            log.exception("compacting_failed")


def _compact(tx: Transaction, *, is_first_step: bool) -> bool:
    return words_of(tx).compact(tx, is_first_step)


async def _follow(db: Database) -> None:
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
        is_more = await db.write(index_some, await db.read_at_length(fold_long_bodies))
