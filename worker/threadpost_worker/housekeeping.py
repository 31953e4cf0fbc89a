"""Forgetting what is no longer needed, so that no table grows without bound."""

import asyncio
from collections.abc import Callable

import structlog
from sqlalchemy import Column, ColumnElement, Table, select, tuple_

from threadpost.accounts.tables import audit_events, known_clients, links, sessions
from threadpost.admin.delete_account import drop_abandoned_signups, drop_feeds_of_the_deleted
from threadpost.changes.tables import changes
from threadpost.core.clock import DAY, MINUTE
from threadpost.core.database import Database
from threadpost.core.tables import first_answers, rate_windows
from threadpost.core.transaction import Transaction
from threadpost.federation.tables import nonces, receipts
from threadpost.files.holds import release_stale_uploads
from threadpost.mailbox.erase_content import erase_overdue
from threadpost.mailbox.tables import tickets
from threadpost.meetings.erase import erase_unheld_meetings
from threadpost.outbox.tables import jobs, pauses
from threadpost.peers.tables import peers
from threadpost.protocol.signature import NONCE_MEMORY
from threadpost.registrar.bindings import forget_removed_peers
from threadpost.registrar.erase import erase_abandoned_mail, erase_unclaimed_mail
from threadpost.registrar.release import release_bindings
from threadpost.registrar.tables import bindings, claims

log = structlog.get_logger()

_EVERY = 10 * MINUTE
_ROWS_AT_ONCE = 500

# A row goes when its time in this column is further back than this.
_LIFETIMES: list[tuple[Column[int], int]] = [
    (nonces.c.at, NONCE_MEMORY + MINUTE),
    (receipts.c.at, 5 * DAY),
    (rate_windows.c.ends_at, 0),
    (first_answers.c.expires_at, 0),
    (sessions.c.expires_at, 0),
    (tickets.c.expires_at, 0),
    (links.c.forget_at, 0),
    (audit_events.c.at, 365 * DAY),
    (known_clients.c.at, 365 * DAY),
    (changes.c.at, 30 * DAY),
    (jobs.c.finished_at, 14 * DAY),
    (pauses.c.until, DAY),
    (bindings.c.expires_at, 0),
    (claims.c.at, 5 * DAY),
]

_CHORES: list[Callable[[Transaction], None]] = [
    drop_abandoned_signups,
    drop_feeds_of_the_deleted,
    release_stale_uploads,
    erase_overdue,
    forget_removed_peers,
    erase_abandoned_mail,
    erase_unclaimed_mail,
    release_bindings,
    erase_unheld_meetings,
]


async def keep_house(db: Database) -> None:
    """Until cancelled. Any number of workers may do it at once."""
    while True:
        next_round = db.clock.now() + _EVERY
        try:
            await sweep(db)
        except Exception:
            log.exception("housekeeping_failed")
        await db.clock.wait(asyncio.Event(), next_round)


async def sweep(db: Database) -> None:
    now = db.clock.now()
    for column, lifetime in _LIFETIMES:
        await _prune(db, column.table, column < now - lifetime)
    await _prune(db, peers, peers.c.descriptor.is_(None) & (peers.c.failed_at < now - DAY))
    for chore in _CHORES:
        try:
            await db.write(chore)
        except Exception:
            log.exception("chore_failed", chore=chore.__name__)
    await asyncio.to_thread(db.backend.empty_log)


async def _prune(db: Database, table: Table, stale: ColumnElement[bool]) -> None:
    """Rows are found without the write lock, and deleted a few at a time."""
    key = tuple_(*table.primary_key)
    page = select(*table.primary_key).where(stale).order_by(*table.primary_key).limit(_ROWS_AT_ONCE)
    rows = await db.read_at_length(Transaction.all, page)
    while rows:
        first, last = (tuple_(*row, types=key.type.types) for row in (rows[0], rows[-1]))
        await db.write(Transaction.execute, table.delete().where(stale, key >= first, key <= last))
        rows = await db.read_at_length(Transaction.all, page.where(key > last))
