"""Reading a feed."""

from sqlalchemy import bindparam, select

from threadpost.changes.schemas import FeedItem, FeedPage
from threadpost.changes.tables import changes, feeds
from threadpost.core.errors import Problem, invalid
from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Transaction

_LATEST = Prepared(select(feeds.c.latest).where(feeds.c.account_id == bindparam("account_id")))
_SINCE = Prepared(
    select(changes.c.number, changes.c.type, changes.c.about)
    .where(changes.c.account_id == bindparam("account_id"), changes.c.number > bindparam("since"))
    .order_by(changes.c.number)
    .limit(bindparam("most"))
)


def read_feed(tx: Transaction, account_id: int, since: str | None, limit: int) -> FeedPage:
    if since is None:
        return FeedPage(items=[], cursor=str(_latest(tx, account_id)), has_more=False)
    if not (since.isascii() and since.isdecimal() and len(since) <= 18):
        raise invalid("since", "is not a cursor of this feed", "invalid_cursor")
    rows = tx.all(_SINCE, account_id=account_id, since=int(since), most=limit + 1)
    if (rows[0].number - 1 if rows else _latest(tx, account_id)) != int(since):
        raise Problem(410, "cursor_expired", "Fetch everything again, then follow a new cursor.")
    items = [FeedItem(type=row.type, cursor=str(row.number), **row.about) for row in rows[:limit]]
    cursor = items[-1].cursor if items else since
    return FeedPage(items=items, cursor=cursor, has_more=len(rows) > limit)


def _latest(tx: Transaction, account_id: int) -> int:
    return tx.scalar(_LATEST, account_id=account_id) or 0
