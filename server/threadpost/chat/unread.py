"""The messages that arrived between two of a reader's marks."""

from sqlalchemy import bindparam, func, select

from threadpost.core.transaction import Transaction
from threadpost.threads.tables import messages
from threadpost.threads.views import View

_KEY = (messages.c.second, messages.c.federation_id, messages.c.origin)

# Arrivals have no index, but they have no gaps either, and the latest are nearly always last in
# order. So a walk from the end, which knows how many to find, stops almost at once.
_ARRIVED = (
    select(*_KEY, messages.c.notice, messages.c.author_id)
    .where(
        messages.c.thread_id == bindparam("thread"),
        messages.c.arrival > bindparam("after"),
        messages.c.arrival <= bindparam("through"),
    )
    .order_by(*(part.desc() for part in _KEY))
    .limit(bindparam("most"))
    .subquery()
)
INCOMING = select(_ARRIVED).where(
    ~_ARRIVED.c.notice, _ARRIVED.c.author_id.is_distinct_from(bindparam("reader"))
)
_COUNT = INCOMING.with_only_columns(func.count(), maintain_column_froms=True)


def between(view: View, after: int, through: int) -> dict[str, int]:
    """The values for `INCOMING`."""
    span = {"after": after, "through": through, "most": max(through - after, 0)}
    return span | {"thread": view.thread_id, "reader": view.account_id}


def count_unread(tx: Transaction, view: View) -> int:
    if view.last_incoming <= view.read_through:
        return 0
    return int(tx.scalar(_COUNT, **between(view, view.read_through, view.last_incoming)))
