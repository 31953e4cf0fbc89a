"""A lane pauses when what it talks to is down, or asks us to slow down (6.4)."""

from typing import NamedTuple

from sqlalchemy import bindparam, select

from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import wake_lane
from threadpost.outbox.tables import pauses


class Pause(NamedTuple):
    until: int
    failures: int
    rate_limited: bool
    doubted: bool = False
    """What was sent may be to blame, so one job that was never tried need not wait."""


_of_lane = pauses.c.lane == bindparam("name")
_FIND = Prepared(
    select(pauses.c.until, pauses.c.failures, pauses.c.rate_limited, pauses.c.doubted)
    .where(_of_lane)
    .with_for_update()
)
_END = pauses.delete().where(_of_lane)
_END_OUTAGE = Prepared(_END.where(~pauses.c.rate_limited))


def find_pause(tx: Transaction, lane: str) -> Pause | None:
    row = tx.first(_FIND, name=lane)
    return Pause(*row) if row else None


def set_pause(tx: Transaction, lane: str, pause: Pause) -> None:
    tx.put(pauses, [{"lane": lane, **pause._asdict()}])


def end_pause(tx: Transaction, lane: str) -> None:
    tx.execute(_END, name=lane)
    wake_lane(tx, lane)


def end_outage(tx: Transaction, lane: str) -> None:
    """The peer has shown that it is up. A wait that it asked for still stands."""
    if tx.execute_each(_END_OUTAGE, [{"name": lane}]):
        wake_lane(tx, lane)
