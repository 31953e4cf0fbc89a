"""The days on which a repeat rule falls (15.6), at a cost that does not grow with its age."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import dropwhile

from threadpost.protocol.meeting import WEEKDAYS, Weekday

_MONTHS_IN = {"monthly": 1, "yearly": 12}
_LEAP_CYCLE = 400
_LAST_DAY = datetime(3000, 1, 3)
_ONE_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Rule:
    first: date
    frequency: str
    interval: int
    weekdays: tuple[Weekday, ...]
    month_days: tuple[int, ...]

    def days_from(self, day: date) -> Iterator[date]:
        """In order, and all later than `first`."""
        day = max(day, self.first + _ONE_DAY)
        days = self._by_months(day) if self.frequency in _MONTHS_IN else self._by_days(day)
        return dropwhile(day.__gt__, days)

    def _by_days(self, day: date) -> Iterator[date]:
        """Daily and weekly rules, the commonest, are sums that cost far less than an `rrule`."""
        named = sorted({WEEKDAYS.index(name) for name in self.weekdays})
        origin, step, offsets = self.first.toordinal(), self.interval, [0]
        if self.frequency == "weekly":
            origin, step = origin - self.first.weekday(), step * 7
            offsets = named or [self.first.weekday()]
        elif named and step % 7 == 0 and self.first.weekday() not in named:
            return
        start = day.toordinal() - (day.toordinal() - origin) % step
        for period in range(start, _LAST_DAY.toordinal(), step):
            for offset in offsets:
                one = date.fromordinal(period + offset)
                if not named or one.weekday() in named:
                    yield one

    def _by_months(self, day: date) -> Iterator[date]:
        from dateutil import rrule

        step = self.interval * _MONTHS_IN[self.frequency]
        month_days = self.month_days or (self.first.day,)
        if _has_room(self.first, step, min(map(abs, month_days))):
            months = (day.year - self.first.year) * 12 + day.month - self.first.month
            start = datetime(*_month(self.first, months - months % step), 1)
            rule = rrule.rrule(rrule.MONTHLY, start, step, until=_LAST_DAY, bymonthday=month_days)
            yield from (one.date() for one in rule)


def _month(first: date, months_later: int) -> tuple[int, int]:
    year, month = divmod(first.year * 12 + first.month - 1 + months_later, 12)
    return year, month + 1


@lru_cache(maxsize=64)  # each of a revision's overrides asks
def _has_room(first: date, step: int, days: int) -> bool:
    """dateutil would look for a 30th of February until the year 9999."""
    months = (_month(first, step * n) for n in range(_LEAP_CYCLE))
    return any(monthrange(2000 + year % _LEAP_CYCLE, month)[1] >= days for year, month in months)
