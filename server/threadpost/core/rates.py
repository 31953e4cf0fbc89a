"""Rate limits, counted in the database so that every process shares them exactly."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import select, text

from threadpost.core.clock import SECOND
from threadpost.core.errors import Problem
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.tables import rate_windows
from threadpost.core.transaction import Transaction

# A window opens at its first use. The upsert also locks the row until the commit.
_OPEN = Prepared(
    text("""
    INSERT INTO rate_windows (key, ends_at, used) VALUES (:key, :ends_at, 0)
    ON CONFLICT (key) DO UPDATE SET
        used = CASE WHEN rate_windows.ends_at <= :now THEN 0 ELSE rate_windows.used END,
        ends_at = CASE WHEN rate_windows.ends_at <= :now THEN :ends_at ELSE rate_windows.ends_at END
""")
)
_READ = Prepared(select(rate_windows).where(among(rate_windows.c.key, "keys")))


class Limit(NamedTuple):
    """At most `most` uses of `key` in `period` milliseconds; 0 lifts the limit."""

    key: str
    most: int
    period: int
    what: str
    """Ends the sentence "Too many …"."""


class Meter:
    """Several windows, held for one transaction."""

    def __init__(self, tx: Transaction, limits: Iterable[Limit]) -> None:
        self._tx = tx
        periods = {limit.key: limit.period for limit in sorted(limits) if limit.most}
        windows = [
            {"key": key, "ends_at": tx.now + period, "now": tx.now}
            for key, period in periods.items()
        ]
        tx.execute_each(_OPEN, windows)
        rows = tx.all(_READ, keys=list(periods)) if periods else []
        self._used: dict[str, int] = {row.key: row.used for row in rows}
        self._ends_at: dict[str, int] = {row.key: row.ends_at for row in rows}

    def check(self, limits: Sequence[Limit]) -> None:
        spent = [limit for limit in limits if limit.most and self._used[limit.key] >= limit.most]
        if spent:
            last = max(spent, key=lambda limit: self._ends_at[limit.key])
            seconds = math.ceil((self._ends_at[last.key] - self._tx.now) / SECOND)
            detail = f"Too many {last.what}: the limit is {last.most}. Wait {seconds} seconds."
            raise Problem(429, "rate_limited", detail, retry_after=seconds)

    def count(self, limits: Sequence[Limit], uses: int = 1) -> None:
        for limit in limits:
            if limit.most:
                self._used[limit.key] = max(0, self._used[limit.key] + uses)

    def save(self) -> None:
        windows = [{"key": key, "used": used} for key, used in self._used.items()]
        self._tx.update(rate_windows, windows)


def spend(tx: Transaction, limits: Sequence[Limit]) -> None:
    """Use each limit once for every time that it is listed, or raise `429 rate_limited`."""
    meter = Meter(tx, limits)
    for limit in limits:
        meter.check([limit])
        meter.count([limit])
    meter.save()


def refund(tx: Transaction, limits: Sequence[Limit]) -> None:
    meter = Meter(tx, limits)
    meter.count(limits, -1)
    meter.save()
