"""Telling people, by ordinary email, that they have unread mail.

Delivery does nothing for this. The worker reads the change feeds of the accounts that have a real
address, and remembers how far it got in each, so no notification is lost or sent twice.
"""

import asyncio

import structlog
from sqlalchemy import func, select, text

from threadpost.accounts.emails import EMAIL, send_email
from threadpost.accounts.links import UNSUBSCRIBE, new_link, use_link
from threadpost.accounts.tables import accounts, audit_events
from threadpost.changes.tables import changes, feeds
from threadpost.core.clock import DAY, HOUR, MINUTE
from threadpost.core.database import Database
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.outbox.tables import jobs
from threadpost.signup.tables import notifications
from threadpost.threads.tables import threads, views

log = structlog.get_logger()

SPACING = HOUR
_SECONDS_BETWEEN_ROUNDS = 1
_ACCOUNTS_AT_ONCE = 20
_MOST_CHANGES = 2000

_BEGIN = text("""
    INSERT INTO notifications (account_id, enabled, through, quiet_until)
    VALUES (:account_id, true, 0, 0) ON CONFLICT (account_id) DO NOTHING
""")
# Or the end of an outage would bring a notification for each of its hours.
_STILL_TO_BE_EMAILED = select(jobs.c.address).where(
    jobs.c.lane == EMAIL, jobs.c.finished_at.is_(None)
)


def wants_notifications(tx: Transaction, account_id: int) -> bool:
    return tx.scalar(select(notifications.c.enabled).filter_by(account_id=account_id)) is not False


def set_notifications(tx: Transaction, account_id: int, enabled: bool) -> None:
    """What came while they were off is not announced afterwards."""
    tx.execute(_BEGIN, account_id=account_id)
    latest = tx.scalar(select(feeds.c.latest).filter_by(account_id=account_id)) or 0
    switched = notifications.update().filter_by(account_id=account_id, enabled=not enabled)
    tx.execute(switched.values(enabled=enabled, through=latest))


def unsubscribe(tx: Transaction, token: str) -> None:
    set_notifications(tx, use_link(tx, token, UNSUBSCRIBE).owner, enabled=False)


async def keep_notifying(db: Database) -> None:
    """Until cancelled. Any number of workers may do it at once."""
    if db.settings.mail_url is None:
        return
    with db.wakeups.event("account") as woken:
        while True:
            woken.clear()
            next_round = db.clock.now() + MINUTE
            try:
                await notify_everyone(db)
            except Exception:
                log.exception("notifying_failed")
            await asyncio.sleep(_SECONDS_BETWEEN_ROUNDS)
            await db.clock.wait(woken, next_round)


async def notify_everyone(db: Database) -> None:
    due = [row.id for row in await db.read_at_length(_find_due)]
    for start in range(0, len(due), _ACCOUNTS_AT_ONCE):
        await db.write(_notify, due[start : start + _ACCOUNTS_AT_ONCE])


def _find_due(tx: Transaction, account_ids: list[int] | None = None) -> list[Row]:
    through = func.coalesce(notifications.c.through, 0).label("through")
    query = (
        select(accounts.c.id, accounts.c.address, accounts.c.real_email, feeds.c.latest, through)
        .join_from(accounts, feeds)
        .outerjoin(notifications, notifications.c.account_id == accounts.c.id)
        .where(accounts.c.real_email.is_not(None), accounts.c.state == "active")
        .where(notifications.c.enabled.is_not(False), feeds.c.latest > through)
        .where(func.coalesce(notifications.c.quiet_until, 0) <= tx.now)
        .where(accounts.c.real_email.not_in(_STILL_TO_BE_EMAILED))
    )
    if account_ids is not None:
        query = query.where(accounts.c.id.in_(account_ids))
    return list(tx.all(query.order_by(accounts.c.id)))


def _notify(tx: Transaction, account_ids: list[int]) -> None:
    """Looks again under the lock, since another worker may have been here."""
    tx.execute_each(_BEGIN, [{"account_id": one} for one in account_ids])
    chosen = select(notifications).where(notifications.c.account_id.in_(account_ids))
    tx.all(chosen.order_by(notifications.c.account_id).with_for_update())
    for due in _find_due(tx, account_ids):
        progress = {"account_id": due.id, "through": due.latest}
        if count := _count_unread_news(tx, due):
            off = new_link(tx, UNSUBSCRIBE, 60 * DAY, due.id)
            values = {"address": due.address, "count": count, "unsubscribe": off}
            send_email(tx, due.real_email, "new_mail", **values)
            progress["quiet_until"] = tx.now + SPACING
        tx.update(notifications, [progress])


def _count_unread_news(tx: Transaction, due: Row) -> int:
    news = select(changes.c.about).where(
        changes.c.account_id == due.id,
        changes.c.number.between(max(due.through + 1, due.latest - _MOST_CHANGES), due.latest),
        changes.c.at >= _reachable_since(tx, due.id),
    )
    ids = {about.get("thread_id") for about in tx.execute(news).scalars() if about.get("notify")}
    unread = select(func.count()).select_from(threads.join(views))
    unread = unread.where(views.c.account_id == due.id, views.c.unread, views.c.folder == "inbox")
    return int(tx.scalar(unread.where(among(threads.c.federation_id, "ids")), ids=[*ids - {None}]))


def _reachable_since(tx: Transaction, account_id: int) -> int:
    """Someone who has just confirmed their address is looking at their mailbox already."""
    confirmed = audit_events.c.event.in_(("account.opened", "real_email.changed"))
    latest = select(func.max(audit_events.c.at)).where(audit_events.c.account_id == account_id)
    return tx.scalar(latest.where(confirmed)) or 0
