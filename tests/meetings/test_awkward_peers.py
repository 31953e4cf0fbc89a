"""Revisions that keep the rules, and yet could spoil a calendar or cost more than their size."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from icalendar import Calendar

from tests.meetings.calendars import WEEKLY, answer, call, envelope, revision, rsvp, starts
from tests.meetings.test_feed import subscribe
from tests.meetings.test_receiving import PATH, deliver
from threadpost.admin.delete_account import delete_step
from threadpost.meetings import show
from threadpost.meetings.records import Held
from threadpost.meetings.tables import revisions


def test_text_that_grows_when_it_is_stored_can_still_be_read_and_hidden(a, alice, peer):
    assert peer.post(a, envelope(alice, revision(alice, title="\0" * 255))).status_code == 202
    assert a.http.get(subscribe(alice)).status_code == 200
    assert alice.get(PATH)["title"] == "\ufffd" * 85
    alice.call("DELETE", PATH)


def change_the_rules_of_utc(domain, zone):
    """What was stored stays, while its clocks become those of another zone."""
    with domain.db.transaction() as tx:
        [row] = tx.all(revisions.select())
        document, schedule = row.document | {"time_zone": zone}, row.schedule.replace("UTC", zone)
        tx.execute(revisions.update(), document=document, schedule=schedule)


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York"])
def test_an_all_day_meeting_keeps_its_days_when_the_rules_of_its_zone_change(a, alice, zone):
    skipped = [{"occurrence": "2040-03-26", "status": "cancelled"}]
    days = {"start": "2040-03-19", "end": "2040-03-20", "repeat": WEEKLY, "overrides": skipped}
    path = call(alice, all_day=True, **days)
    change_the_rules_of_utc(a, zone)
    [event] = Calendar.from_ical(a.http.get(subscribe(alice)).content).events
    assert (event.start, event.end) == (date(2040, 3, 19), date(2040, 3, 20))

    cancelled = alice.call("POST", f"{path}/cancel")
    moments = cancelled["start"], cancelled["end"], cancelled["overrides"][0]["occurrence"]
    local = [datetime.fromisoformat(one).astimezone(ZoneInfo(zone)) for one in moments]
    assert [f"{one:%d %H:%M}" for one in local] == ["19 00:00", "20 00:00", "26 00:00"]


def test_a_changed_occurrence_keeps_its_day_when_the_rules_of_its_zone_change(a, alice):
    skipped = [{"occurrence": "2040-03-26T09:00Z", "status": "cancelled"}]
    path = call(alice, repeat=WEEKLY | {"count": 3}, overrides=skipped)
    change_the_rules_of_utc(a, "Europe/London")
    alice.call("PATCH", path, {"title": "Walk"})
    assert starts(alice) == ["2040-03-19T09:00", "2040-04-02T08:00"]


def test_changed_occurrences_do_not_multiply_the_feed(a, alice, peer):
    days = [f"{date(2040, 3, 20) + timedelta(n)}T09:00:00Z" for n in range(50)]
    guests = [f"guest{number}@peer.test" for number in range(100)]
    meeting = revision(alice, *guests, description="Long. " * 10_000, repeat={"frequency": "daily"})
    meeting["overrides"] = [{"occurrence": day, "title": "Changed"} for day in days]
    assert peer.post(a, envelope(alice, meeting)).status_code == 202
    answer(alice, PATH, "maybe")
    feed = a.http.get(subscribe(alice)).content
    assert len(feed) < 200_000
    series, *changed = Calendar.from_ical(feed).events
    assert (len(series["ATTENDEE"]), series["DESCRIPTION"]) == (102, meeting["description"])
    assert [one["ATTENDEE"].params["PARTSTAT"] for one in changed] == ["TENTATIVE"] * 50


def test_a_small_envelope_does_not_make_us_read_a_large_revision(a, alice, monkeypatch):
    meeting = revision(alice, "pia@peer.test")
    later = meeting | {"revision": 2}
    documents = [envelope(alice, meeting, rsvp()), envelope(alice, meeting), envelope(alice, later)]
    with a.db.transaction() as tx:
        deliver(tx, envelope(alice, meeting))
        monkeypatch.delattr(Held, "of")
        assert all(deliver(tx, one) for one in documents)


def test_a_page_of_large_revisions_ends_early(a, alice, monkeypatch):
    path = call(alice, description="Long. " * 200)
    for title in "BC":
        alice.call("PATCH", path, {"title": title})
    monkeypatch.setattr(show, "_MOST_TEXT_ON_A_PAGE", 1000)
    seen, cursor = [], None
    with a.db.snapshot() as tx:
        for _ in range(3):
            page = show.list_revisions(tx, alice.account, path.split("/")[-1], 50, cursor)
            seen, cursor = [*seen, [one.revision for one in page.items]], page.next_cursor
    assert (seen, cursor) == ([[3], [2], [1]], None)


def test_an_address_that_becomes_an_alias_brings_no_earlier_revision_or_file(a, alice, ann):
    file = alice.upload("map.txt", b"map")["id"]
    path, heir = call(alice, ann, attachments=[file]), a.person("heir")
    [attached] = alice.get(path)["attachments"]
    with a.db.transaction() as tx:
        assert delete_step(tx, ann.account.id)
    a.admin.post(f"/accounts/{heir.address}/aliases", json={"alias": ann.address})
    alice.call("PATCH", path, {"title": "Later", "attachments": []})
    assert [one["title"] for one in heir.items(f"{path}/revisions")] == ["Later"]
    assert heir.http.get(f"/attachments/{attached['id']}").status_code == 404


def test_a_series_of_century_long_occurrences_leaves_room_for_other_meetings(a, alice, peer):
    century = {"start": "1950-01-01T09:00:00Z", "end": "2050-01-01T09:00:00Z"}
    meeting = revision(alice, repeat={"frequency": "daily"}, **century)
    assert peer.post(a, envelope(alice, meeting)).status_code == 202
    call(alice, title="Dentist")
    span = {"from": "2040-03-19", "to": "2040-03-21"}
    page = alice.get("/meetings", **span)
    assert ([one["title"] for one in page["items"]].count("Dentist"), page["next_cursor"]) == (
        1,
        None,
    )
    assert [one["start"][:4] for one in page["items"]] == ["1950"] * 7 + ["2040"] * 3
    second = alice.get(
        "/meetings", **span, cursor=alice.get("/meetings", **span, limit=4)["next_cursor"]
    )
    assert second["items"] == page["items"][4:]
