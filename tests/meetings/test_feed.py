import random
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar

from tests.meetings.calendars import WEEKLY, agenda, answer, call
from tests.meetings.test_repeating import ZONES, random_rule
from threadpost.accounts.people import update_account


def subscribe(person):
    url = person.call("POST", "/meetings/feed")["url"]
    return url[url.index("/api/v1") :]


def call_at_random(alice, dice, title):
    is_all_day = dice.random() < 0.3
    day = date(2040, 1, 1) + timedelta(dice.randrange(200))
    start = day if is_all_day else datetime(*day.timetuple()[:3], dice.choice([7, 9, 18]), 15)
    length = timedelta(days=dice.randint(1, 3)) if is_all_day else timedelta(minutes=45)
    repeat = random_rule(dice) | {"extra": [str(start + timedelta(dice.randint(-9, 9)))]}
    if "count" not in repeat and dice.random() < 0.5:
        repeat["until"] = str(day + timedelta(dice.randrange(200)))
    fields = {"start": str(start), "end": str(start + length), "all_day": is_all_day}
    fields |= {"time_zone": dice.choice(ZONES), "repeat": repeat if dice.random() < 0.9 else None}
    return call(alice, title=title, **fields)


def change_at_random(alice, dice, one):
    day = date.fromisoformat(one["start"][:10]) + timedelta(dice.randint(-20, 20))
    move = {"start": str(day) if one["all_day"] else f"{day}T13:00"}
    patch = dice.choice([{"status": "cancelled"}, {"title": "Just this once"}, move])
    alice.call("PATCH", f"/meetings/{one['meeting_id']}/occurrences/{one['occurrence']}", patch)


def as_in_a_calendar(one):
    times = [datetime.fromisoformat(one[name]) for name in ("start", "end")]
    if one["all_day"]:
        times = [time.astimezone(ZoneInfo(one["time_zone"])).date() for time in times]
    return one["meeting_id"], one["title"], *map(str, times), one["status"].upper()


def as_expanded(event):
    times = [event[name].dt for name in ("DTSTART", "DTEND")]
    times = [time.astimezone(UTC) if isinstance(time, datetime) else time for time in times]
    return str(event["UID"]), str(event["SUMMARY"]), *map(str, times), str(event["STATUS"])


def taking_place(rows):
    """In 2040. Each side was asked for more, since they disagree on when an all-day date begins."""
    return sorted(row for row in rows if row[2].startswith("2040") and row[-1] == "CONFIRMED")


def test_the_feed_expanded_by_another_library_equals_the_agenda(alice):
    dice, span = random.Random(5545), ("2039-12-20", "2041-01-10")
    paths = [call_at_random(alice, dice, f"Series {number}") for number in range(60)]
    for one in dice.sample(agenda(alice, *span, limit=200), 60):
        change_at_random(alice, dice, one)
    alice.call("POST", f"{paths[0]}/cancel")
    alice.call("DELETE", paths[1])
    calendar = Calendar.from_ical(alice.domain.http.get(subscribe(alice)).content)
    events = recurring_ical_events.of(calendar).between(*map(date.fromisoformat, span))
    expected = taking_place(map(as_in_a_calendar, agenda(alice, *span, limit=200)))
    assert len(expected) > 500
    assert taking_place(map(as_expanded, events)) == expected
    assert calendar.get_missing_tzids() <= {"UTC"}


def test_a_feed_stops_when_it_is_replaced_or_revoked_or_its_owner_is_disabled(a, alice, ann):
    call(ann, title="Not Alice's")
    first, second = subscribe(alice), subscribe(alice)
    assert (a.http.get(first).status_code, a.http.get(second).status_code) == (404, 200)
    assert "Not Alice's" not in a.http.get(second).text
    alice.call("DELETE", "/meetings/feed")
    assert (a.http.get(second).status_code, alice.get("/meetings/feed")["created_at"]) == (
        404,
        None,
    )
    third = subscribe(alice)
    with a.db.transaction() as tx:
        update_account(tx, alice.account.id, state="disabled")
    assert a.http.get(third).status_code == 404


def test_peoples_text_stays_text_in_a_file(a, ann):
    hostile = 'Tea; "at", five\r\nEND:VEVENT\rBEGIN:VALARM'
    mallory = a.person("mallory", name='M";PARTSTAT=x:y')
    path = call(mallory, ann, title=hostile, description=hostile, repeat=WEEKLY)
    answer(ann, path, "maybe")
    file = ann.http.get(f"{path}.ics")
    assert file.headers["content-type"] == "text/calendar; charset=utf-8"
    [event] = Calendar.from_ical(file.content).subcomponents
    assert event["SUMMARY"] == event["DESCRIPTION"] == "\n".join(hostile.splitlines())
    assert dict(event["ORGANIZER"].params) == {"CN": 'M";PARTSTAT=x:y'}
    assert [one.params["PARTSTAT"] for one in event["ATTENDEE"]] == ["ACCEPTED", "TENTATIVE"]


def test_a_feed_ends_with_the_password_since_a_thief_could_have_made_it(a, alice, ann):
    feeds = subscribe(alice), subscribe(ann)
    a.admin.post(f"/accounts/{alice.address}/reset-password", json={}).raise_for_status()
    assert [a.http.get(one).status_code for one in feeds] == [404, 200]
