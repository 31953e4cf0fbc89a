"""Keeping each date on its day, when a series or the rules of its zone have changed."""

from typing import Any

from threadpost.core.clock import rfc3339
from threadpost.protocol.meeting import Override, Revision
from threadpost.protocol.meeting_schedule import Schedule
from threadpost.protocol.meeting_time import local, midnight, nearest_day


def under_current_rules(revision: Revision) -> Revision:
    """What was midnight or an occurrence when it was stored may no longer be, and so be refused."""
    if revision.all_day:
        revision = _from_midnight_to_midnight(revision)
    if revision.overrides:
        overrides = map(Override.model_validate, carried_overrides(revision, revision))
        revision = revision.model_copy(update={"overrides": list(overrides)})
    return revision


def _from_midnight_to_midnight(revision: Revision) -> Revision:
    def mend(moment: int) -> int:
        return midnight(nearest_day(moment, revision.time_zone), revision.time_zone)

    def mended(part: Revision | Override, *names: str) -> dict[str, Any]:
        return {name: mend(moment) for name in names if (moment := getattr(part, name)) is not None}

    changes = mended(revision, "start", "end")
    changes["overrides"] = [
        one.model_copy(update=mended(one, "occurrence", "start", "end"))
        for one in revision.overrides
    ]
    if repeat := revision.repeat:
        changes["repeat"] = repeat.model_copy(update={"extra": list(map(mend, repeat.extra))})
    return revision.model_copy(update=changes)


def carried_overrides(before: Revision, after: Revision) -> list[dict[str, Any]]:
    """When a series changes, an override stays with its day, if that still has an occurrence."""
    schedule, carried = Schedule.of(after), {}
    days_differ = _zone_of_days(before) != _zone_of_days(after)
    for override in before.overrides:
        original = _same_day(schedule, override.occurrence, before.time_zone)
        if original is not None:
            fields = override.model_dump() | {"occurrence": rfc3339(original)}
            lost_its_start = override.start is None and original != override.occurrence
            if days_differ or lost_its_start:
                fields |= {"start": None, "end": None}
            carried[original] = fields
    return list(carried.values())


def _zone_of_days(revision: Revision) -> str | None:
    return revision.time_zone if revision.all_day else None


def _same_day(schedule: Schedule, original: int, zone: str) -> int | None:
    if schedule.has(original):
        return original
    day = local(original, zone).date()
    first = next(schedule.originals(midnight(day, schedule.zone)), None)
    return first if first is not None and local(first, schedule.zone).date() == day else None
