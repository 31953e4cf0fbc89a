"""Repeat rules, against a reading of 15.6 that walks the calendar a day at a time."""

import random
from calendar import monthrange
from datetime import date, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from tests.meetings.calendars import revision
from threadpost.core.clock import DAY, HOUR, from_datetime, rfc3339
from threadpost.core.errors import Problem
from threadpost.meetings.records import SCHEDULE
from threadpost.protocol.meeting import WEEKDAYS, Revision
from threadpost.protocol.meeting_schedule import Schedule
from threadpost.protocol.meeting_time import LATEST
from threadpost.protocol.wire import read_model

ZONES = ["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "America/Nuuk"]


def moment(text, zone="UTC"):
    return from_datetime(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(zone)))


def schedule(start, zone, repeat):
    times = {"start": rfc3339(start), "end": rfc3339(start + HOUR), "time_zone": zone}
    made = Schedule.of(read_model(Revision, revision(repeat=repeat, **times)))
    return SCHEDULE.validate_json(SCHEDULE.dump_json(made))


@pytest.mark.parametrize(
    ("start", "repeat", "expected"),
    [
        ("2027-03-27T02:30", {"frequency": "daily"}, "03-27T01:30 03-28T01:30 03-29T00:30"),
        ("2027-10-30T02:30", {"frequency": "daily"}, "10-30T00:30 10-31T00:30 11-01T01:30"),
        ("2027-01-31T09:00", {"frequency": "monthly"}, "01-31T08:00 03-31T07:00 05-31T07:00"),
        ("2028-02-29T09:00", {"frequency": "yearly", "count": 2}, "02-29T08:00 02-29T08:00"),
        (
            "2027-02-01T09:00",
            {"frequency": "monthly", "interval": 12, "month_days": [30]},
            "02-01T08:00",
        ),
    ],
    ids=["a clock gap", "a time that happens twice", "no 31st", "no leap day", "never again"],
)
def test_awkward_dates_in_berlin(start, repeat, expected):
    series = schedule(moment(start, "Europe/Berlin"), "Europe/Berlin", repeat)
    first = islice(series.between(0, LATEST), 3)
    assert [rfc3339(one.start)[5:16] for one in first] == expected.split()


def falls_on(day, first, repeat):
    months = (day.year - first.year) * 12 + day.month - first.month
    weekdays = [WEEKDAYS.index(name) for name in repeat.get("weekdays", [])]
    names = {day.day, day.day - monthrange(day.year, day.month)[1] - 1}
    period, matches = {
        "daily": ((day - first).days, not weekdays or day.weekday() in weekdays),
        "weekly": (
            ((day - first).days + first.weekday()) // 7,
            day.weekday() in (weekdays or [first.weekday()]),
        ),
        "monthly": (months, names & set(repeat.get("month_days") or [first.day])),
        "yearly": (day.year - first.year, (day.month, day.day) == (first.month, first.day)),
    }[repeat["frequency"]]
    return matches and period % repeat["interval"] == 0


def random_rule(dice):
    repeat = {
        "frequency": dice.choice(["daily", "weekly", "monthly", "yearly"]),
        "interval": dice.choice([1, 1, 1, 2, 3, 7, 12, 1000]),
    }
    if repeat["frequency"] in ("daily", "weekly"):
        repeat["weekdays"] = dice.sample(WEEKDAYS, dice.randrange(4))
    if repeat["frequency"] == "monthly":
        repeat["month_days"] = dice.sample([1, 15, 29, 30, 31, -1, -29, -31], dice.randrange(3))
    return repeat | dice.choice([{}, {"count": dice.randint(1, 40)}])


def test_random_rules_give_the_same_dates_as_a_walk_through_the_calendar():
    dice = random.Random(15)
    for _ in range(250):
        zone, repeat = dice.choice(ZONES), random_rule(dice)
        first = date(2028, 1, 1) + timedelta(dice.randrange(60))
        clock = time(dice.choice([0, 2, 9, 23]), 30)
        days = (first + timedelta(n) for n in range(1, 1200))
        days = [first, *(day for day in days if falls_on(day, first, repeat))][
            : repeat.get("count")
        ]
        starts = [moment(f"{day}T{clock}", zone) for day in days]
        since = starts[0] + dice.choice([-DAY, dice.randrange(800 * DAY), 0])
        before = since + dice.randrange(390 * DAY)
        found = schedule(starts[0], zone, repeat).between(since, before)
        expected = [start for start in starts if since - HOUR < start < before]
        assert [one.start for one in found] == expected, (zone, first, clock, repeat, since)


def test_a_mangled_rule_is_refused_or_expanded_and_never_crashes():
    dice, accepted = random.Random(156), 0
    junk = [None, True, 0, -1, 32, 10**30, 1.5, "", "mo", "\ud800", [], [0], [None], [[]], {}]
    junk += ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", ["2999-12-31T23:59:59Z"]]
    names = ["frequency", "interval", "count", "until", "weekdays", "month_days", "extra", "\ud800"]
    for _ in range(2500):
        repeat = random_rule(dice) | {dice.choice(names): dice.choice(junk)}
        start = moment(dice.choice(["1900-01-01", "2028-02-29", "2999-12-31"]))
        try:
            series = schedule(start, dice.choice(ZONES), repeat)
        except Problem as refusal:
            assert refusal.status == 400
            refusal.detail.encode()
            continue
        earliest, latest = series.span()
        for one in islice(series.between(dice.choice([start, LATEST - DAY]), LATEST), 3):
            assert earliest <= one.start < one.end <= latest
        accepted += 1
    assert accepted > 100
