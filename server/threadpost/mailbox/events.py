"""The change feed as server-sent events."""

import asyncio
import random
from collections.abc import AsyncIterator
from functools import cache

from threadpost.accounts.sessions import Session, account_topic, find_session
from threadpost.changes.read import read_feed
from threadpost.changes.schemas import FeedPage
from threadpost.core.clock import MINUTE
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction

_PAGE = 200
_READS_AT_ONCE = 3
_LONGEST_SILENCE = MINUTE  # notices an expired session, or a commit whose process died at once


async def stream_events(db: Database, session: Session, cursor: str) -> AsyncIterator[bytes]:
    """Ends with the session, or when the cursor expires; connecting again then says which."""
    yield f"id: {cursor}\n\n".encode()  # lets a client resume before its first event
    with db.wakeups.event(account_topic(session.person.id)) as woken:
        while page := await _read_in_turn(db, session, cursor):
            cursor = page.cursor
            if page.items:
                events = (f"id: {it.cursor}\ndata: {it.model_dump_json()}\n\n" for it in page.items)
                yield "".join(events).encode()
            if not page.has_more:
                silence = random.randint(_LONGEST_SILENCE // 2, _LONGEST_SILENCE)  # not all at once
                await db.clock.wait(woken, db.clock.now() + silence)
            woken.clear()


async def _read_in_turn(db: Database, session: Session, cursor: str) -> FeedPage | None:
    """One commit can wake thousands of streams, and requests must not queue behind them all."""
    async with _turns(asyncio.get_running_loop()):
        await asyncio.sleep(0)  # on SQLite a read never lets go of the event loop
        return await db.read(_next_page, session, cursor)


@cache
def _turns(_loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(_READS_AT_ONCE)


def _next_page(tx: Transaction, session: Session, cursor: str) -> FeedPage | None:
    if find_session(tx, session.token_hash) is None:
        return None
    try:
        return read_feed(tx, session.person.id, cursor, _PAGE)
    except Problem:
        return None
