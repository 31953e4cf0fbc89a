"""The days on which a repeat rule falls (15.6), at a cost that does not grow with its age."""

from calendar import monthrange
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from threadpost.protocol.meeting import WEEKDAYS, Weekday

_MONTHS_IN = {"monthly": 1, "yearly": 12}
_LEAP_CYCLE = 400
_LAST_DAY = date(3000, 1, 2)


@dataclass(frozen=True, slots=True)
class Rule:
    first: date
    frequency: str
    interval: int
    weekdays: tuple[Weekday, ...]
    month_days: tuple[int, ...]

    def days_from(self, day: date) -> Iterator[date]:
        """In order, and all later than `first`."""
        from dateutil import rrule

        if self._never_falls():
            return
        day = max(day, self.first + timedelta(days=1))
        rule = rrule.rrule(
            getattr(rrule, self.frequency.upper()),
            dtstart=datetime.combine(self._period_before(day), time()),
            until=datetime.combine(_LAST_DAY, time()),
            interval=self.interval,
            wkst=rrule.MO,
            byweekday=self._weekdays(),
            bymonthday=self._month_days(),
            bymonth=self.first.month if self.frequency == "yearly" else None,
        )
        yield from (one.date() for one in rule if one.date() >= day)

    def _weekdays(self) -> list[int] | None:
        named = [WEEKDAYS.index(name) for name in self.weekdays]
        return named or ([self.first.weekday()] if self.frequency == "weekly" else None)

    def _month_days(self) -> tuple[int, ...]:
        return (self.month_days or (self.first.day,)) if self.frequency in _MONTHS_IN else ()

    def _period_before(self, day: date) -> date:
        """The first day of the rule's last day, week or month that begins no later than `day`."""
        if self.frequency in _MONTHS_IN:
            step = self.interval * _MONTHS_IN[self.frequency]
            months = (day.year - self.first.year) * 12 + day.month - self.first.month
            return date(*self._month(months - months % step), 1)
        is_weekly = self.frequency == "weekly"
        origin = self.first - timedelta(days=self.first.weekday() if is_weekly else 0)
        return day - timedelta(days=(day - origin).days % (self.interval * (7 if is_weekly else 1)))

    def _month(self, months_later: int) -> tuple[int, int]:
        year, month = divmod(self.first.year * 12 + self.first.month - 1 + months_later, 12)
        return year, month + 1

    def _never_falls(self) -> bool:
        """Such as each 30th of February, which dateutil would look for until the year 9999."""
        if self.frequency == "daily" and self.weekdays and self.interval % 7 == 0:
            return WEEKDAYS[self.first.weekday()] not in self.weekdays
        if not self.month_days:
            return False
        needed = min(map(abs, self.month_days))
        months = (self._month(step * self.interval) for step in range(_LEAP_CYCLE))
        return all(
            monthrange(2000 + year % _LEAP_CYCLE, month)[1] < needed for year, month in months
        )
