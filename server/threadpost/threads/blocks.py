"""Who has blocked whom."""

from sqlalchemy import select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.threads.tables import blocks

_BY_SENDER = Prepared(
    select(blocks.c.sender, blocks.c.account_id).where(among(blocks.c.sender, "senders"))
)


def find_blockers(tx: Transaction, senders: list[str]) -> dict[str, set[int]]:
    """For each address or DNS name, the accounts that have blocked it."""
    blockers: dict[str, set[int]] = {}
    for sender, account_id in tx.all(_BY_SENDER, senders=senders):
        blockers.setdefault(sender, set()).add(account_id)
    return blockers
