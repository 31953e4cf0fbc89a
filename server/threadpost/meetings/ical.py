"""Meetings as iCalendar (RFC 5545). Its library is heavy, so import this on first use."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from urllib.parse import quote
from zoneinfo import ZoneInfo

from icalendar import Calendar, Event, Timezone

from threadpost.core.clock import to_datetime
from threadpost.meetings.gate import Seat
from threadpost.meetings.show import occurrence_fields
from threadpost.protocol.meeting_answers import Answer, Answers
from threadpost.protocol.meeting_rule import Rule
from threadpost.protocol.meeting_schedule import Schedule
from threadpost.protocol.meeting_time import LATEST, instant, local, nearest_day

_PARTSTAT = {"yes": "ACCEPTED", "no": "DECLINED", "maybe": "TENTATIVE", None: "NEEDS-ACTION"}
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_LAST_LINE = b"END:VCALENDAR\r\n"
# An occurrence that differs is a whole event, which repeats the description and every attendee.
_MOST_REPEATED_BYTES = 256 * 1024
_ATTENDEE_BYTES = 60
_BRIEF_DESCRIPTION = 200


def write_calendar(name: str | None, seen: Iterable[tuple[Seat, Answers]]) -> bytes:
    """Each event is written out at once, so a large calendar is never in memory as objects."""
    calendar = Calendar(prodid="-//Threadpost//Meetings//EN", version="2.0")
    if name is not None:
        calendar.add("x-wr-calname", name)
    events, zones = [], set()
    for seat, given in seen:
        events += [event.to_ical() for event in _events(seat, given)]
        if seat.held.schedule.rule and not seat.held.schedule.all_day:
            zones.add(seat.held.schedule.zone)
    head = calendar.to_ical().removesuffix(_LAST_LINE)
    return b"".join([head, *map(_describe_zone, sorted(zones - {"UTC"})), *events, _LAST_LINE])


@cache
def _describe_zone(name: str) -> bytes:
    described: bytes = Timezone.from_tzinfo(
        ZoneInfo(name), name, last_date=date(2070, 1, 1)
    ).to_ical()
    return described


def _events(seat: Seat, given: Answers) -> Iterator[Event]:
    schedule = seat.held.schedule
    if schedule.rule is None:
        yield _occurrence(seat, given, schedule.start)
        return
    yield _series(seat, given, schedule.rule)
    revision, standing = seat.held.revision, given.standing()
    size = len(revision.description) + _ATTENDEE_BYTES * len(revision.attendees)
    if size * len(_differing(schedule, standing)) > _MOST_REPEATED_BYTES:
        seat, standing = _in_brief(seat), [one for one in standing if one.attendee == seat.address]
    for original in sorted(filter(schedule.has, _differing(schedule, standing))):
        if not schedule.at(original).cancelled:
            event = _occurrence(seat, given, original)
            event.add("recurrence-id", _on_its_clocks(schedule, original))
            yield event


def _differing(schedule: Schedule, standing: Iterable[Answer]) -> set[int]:
    answered = (one.occurrence for one in standing if one.occurrence is not None)
    return {*schedule.overridden, *answered}


def _in_brief(seat: Seat) -> Seat:
    """With no attendee but its own person, and only the start of the description."""
    revision = seat.held.revision
    brief = {"attendees": [seat.address], "description": revision.description[:_BRIEF_DESCRIPTION]}
    return seat._replace(held=seat.held._replace(revision=revision.model_copy(update=brief)))


def _series(seat: Seat, given: Answers, rule: Rule) -> Event:
    schedule, event = seat.held.schedule, _event(seat, given, None)
    first, extra = instant(rule.first, schedule.clock, schedule.zone), set(schedule.extra)
    gone = {original for original, one in schedule.overridden.items() if one.cancelled}
    # The second of a time that happens twice has no local name.
    if first != schedule.start and not schedule.all_day:
        extra.add(schedule.start)
        gone |= {first} - extra
    event.add("dtstart", _on_its_clocks(schedule, first))
    event.add("dtend", _on_its_clocks(schedule, schedule.end_of(first)))
    event.add("rrule", _rrule(schedule, rule))
    for name, moments in (("rdate", extra), ("exdate", gone)):
        for moment in sorted(moments):
            event.add(name, _on_its_clocks(schedule, moment))
    return event


def _rrule(schedule: Schedule, rule: Rule) -> dict[str, object]:
    """Never COUNT: apps disagree on whether a start that the rule would not give is counted."""
    until = schedule.until
    last = local(until, schedule.zone).date() if schedule.all_day else to_datetime(until)
    parts = {
        "freq": rule.frequency.upper(),
        "interval": rule.interval,
        "wkst": "MO",
        "byday": [day.upper() for day in rule.weekdays],
        "bymonthday": list(rule.month_days),
        "until": until < LATEST and last,
    }
    return {name: value for name, value in parts.items() if value}


def _occurrence(seat: Seat, given: Answers, original: int) -> Event:
    schedule, event = seat.held.schedule, _event(seat, given, original)
    event.add("dtstart", _fixed(schedule, schedule.at(original).start))
    event.add("dtend", _fixed(schedule, schedule.at(original).end))
    return event


def _event(seat: Seat, given: Answers, original: int | None) -> Event:
    revision, event = seat.held.revision, Event()
    own = {} if original is None else occurrence_fields(seat.held, original)
    is_cancelled = seat.is_cancelled or own.get("status") == "cancelled"
    event.add("uid", revision.federation_id)
    event.add("sequence", revision.revision - 1 + seat.is_removed)
    event.add("dtstamp", to_datetime(seat.held.stored_at))
    event.add("status", "CANCELLED" if is_cancelled else "CONFIRMED")
    event.add("summary", _text(own.get("title", revision.title)))
    if description := own.get("description", revision.description):
        event.add("description", _text(description))
    name = " ".join(_text(revision.organizer.name or "").split())
    event.add("organizer", _mailto(revision.organizer.email), {"cn": name} if name else {})
    for address in revision.attendees:
        answer = given.of(address, original)
        choice = "yes" if address == revision.organizer.email else answer and answer.answer
        event.add("attendee", _mailto(address), {"partstat": _PARTSTAT[choice]})
    return event


def _fixed(schedule: Schedule, moment: int) -> date:
    return nearest_day(moment, schedule.zone) if schedule.all_day else to_datetime(moment)


def _on_its_clocks(schedule: Schedule, moment: int) -> date:
    when = local(moment, schedule.zone)
    return _fixed(schedule, moment) if schedule.all_day or when.fold else when


def _text(text: str) -> str:
    return _CONTROLS.sub(" ", text).replace("\r\n", "\n").replace("\r", "\n")


def _mailto(address: str) -> str:
    return f"mailto:{quote(address, safe='@+')}"
