"""Adding to the feeds.

Changes are numbered per account, without gaps, under that account's row lock. So their numbers
follow commit order on any database, and a gap can only mean that old changes were pruned.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from threadpost.accounts.sessions import account_topic
from threadpost.changes.tables import changes, feeds
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction

_LATEST = Prepared(select(feeds).where(among(feeds.c.account_id, "accounts")))


class News(NamedTuple):
    account_id: int
    type: str
    about: dict[str, Any]
    """Ids and flags, never content."""


def record(tx: Transaction, news: Sequence[News]) -> None:
    """Locks the accounts, in order. Lock threads before this, and update counts after it."""
    if not news:
        return
    counts = Counter(one.account_id for one in news)
    tx.add(feeds, [{"account_id": key, "latest": counts[key]} for key in sorted(counts)])
    numbers = {key: latest - counts[key] for key, latest in tx.all(_LATEST, accounts=list(counts))}
    rows = []
    for account_id, kind, about in news:
        number = numbers[account_id] = numbers[account_id] + 1
        rows.append(
            {"account_id": account_id, "number": number, "at": tx.now, "type": kind, "about": about}
        )
    tx.insert(changes, rows)
    for account_id in counts:
        tx.wake(account_topic(account_id))
