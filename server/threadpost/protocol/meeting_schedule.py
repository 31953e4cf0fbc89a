"""When a meeting takes place (15.6).

Its start is always an occurrence, and counts as the first, as in iCalendar. An occurrence lasts as
long as the first does: as many days if it is all day, and else as many hours.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import time
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import NamedTuple, Self

from threadpost.core.clock import DAY
from threadpost.protocol.meeting import Override, Repeat, Revision
from threadpost.protocol.meeting_rule import Rule
from threadpost.protocol.meeting_time import EARLIEST, LATEST, instant, local, midnight, nearest_day

_MOST_UNDER_WAY = 7


class Occurrence(NamedTuple):
    start: int
    original: int
    """The start that it has without its override, which is its name for good."""
    end: int
    cancelled: bool = False
    title: str | None = None


@dataclass(frozen=True, slots=True)
class Schedule:
    start: int
    end: int
    zone: str
    all_day: bool
    rule: Rule | None = None
    until: int = LATEST
    """The rule gives no later start. A `count` has been worked out into this."""
    extra: tuple[int, ...] = ()
    overridden: dict[int, Occurrence] = field(default_factory=dict)

    @classmethod
    def of(cls, revision: Revision) -> Self:
        """An override that names no occurrence is left out."""
        plain = cls(revision.start, revision.end, revision.time_zone, revision.all_day)
        if revision.repeat is not None:
            plain = plain._repeating(revision.repeat)
        changed = (plain._apply(one) for one in revision.overrides if plain.has(one.occurrence))
        return replace(plain, overridden={one.original: one for one in changed})

    def _repeating(self, repeat: Repeat) -> Self:
        first, days = local(self.start, self.zone).date(), tuple(repeat.month_days)
        rule = Rule(first, repeat.frequency, repeat.interval, tuple(repeat.weekdays), days)
        until = LATEST if repeat.until is None else max(self.start, min(repeat.until, LATEST))
        series = replace(self, rule=rule, until=until, extra=tuple(sorted(set(repeat.extra))))
        if repeat.count is None:
            return series
        counted = islice(series._by_rule(self.start), repeat.count - 1)
        return replace(series, until=max(counted, default=self.start))

    def _apply(self, override: Override) -> Occurrence:
        start = override.occurrence if override.start is None else override.start
        end = self.end_of(start) if override.end is None else override.end
        is_cancelled = override.status == "cancelled"
        return Occurrence(start, override.occurrence, end, is_cancelled, override.title)

    @property
    def is_single(self) -> bool:
        return self.rule is None and not self.overridden

    @property
    def clock(self) -> time:
        """The local time that occurrences keep."""
        return time() if self.all_day else local(self.start, self.zone).time().replace(fold=0)

    def span(self) -> tuple[int, int]:
        """No occurrence starts before the first of these, or ends after the second."""
        starts = [self.start, *self.extra, *([self.until] if self.rule else [])]
        changed = self.overridden.values()
        return (
            min(starts + [one.start for one in changed]),
            max([self.end_of(max(starts))] + [one.end for one in changed]),
        )

    def has(self, original: int) -> bool:
        return next(self.originals(original), None) == original

    def at(self, original: int) -> Occurrence:
        plain = Occurrence(original, original, self.end_of(original))
        return self.overridden.get(original, plain)

    def between(self, since: int, before: int, not_before: int = EARLIEST) -> Iterator[Occurrence]:
        """Those that overlap a range and start at `not_before` or later, in order, on demand."""
        longest = self.end - self.start + (2 * DAY if self.all_day else 0)
        if longest <= _MOST_UNDER_WAY * DAY:
            plain = self._unchanged(max(since - longest, not_before), since, before)
        else:  # daily occurrences that each last a century would crowd out all else
            under_way = islice(self._unchanged(since - longest, since, since), _MOST_UNDER_WAY)
            later = self._unchanged(max(since, not_before), since, before)
            plain = chain((one for one in under_way if one.start >= not_before), later)
        if not self.overridden:
            return plain
        changed = (one for one in self.overridden.values() if not_before <= one.start < before)
        return heapq.merge(plain, sorted(one for one in changed if one.end > since))

    def _unchanged(self, earliest: int, since: int, before: int) -> Iterator[Occurrence]:
        for start in self.originals(earliest):
            if start >= before:
                return
            if start not in self.overridden and (end := self.end_of(start)) > since:
                yield Occurrence(start, start, end)

    def originals(self, since: int) -> Iterator[int]:
        named = sorted(one for one in (self.start, *self.extra) if one >= since)
        starts = heapq.merge(named, self._by_rule(since)) if named else self._by_rule(since)
        return map(itemgetter(0), groupby(starts))

    def _by_rule(self, since: int) -> Iterator[int]:
        if self.rule is None or since > self.until:
            return
        clock = self.clock
        # From the day before, since a clock gap can push a start past midnight.
        for day in self.rule.days_from(local(max(since, self.start) - DAY, self.zone).date()):
            start = instant(day, clock, self.zone)
            if start > self.until:
                return
            if start >= since:
                yield start

    def end_of(self, start: int) -> int:
        if not self.all_day:
            return start + self.end - self.start
        days = nearest_day(self.end, self.zone) - nearest_day(self.start, self.zone)
        return midnight(nearest_day(start, self.zone) + days, self.zone)
