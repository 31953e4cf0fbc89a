import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.visitor import NARROW
from tests.meetings.calendars import WEEKLY, answer, answers, call, starts

WEEK = "/meetings/week/2040-03-19"
BERLIN, NEW_YORK = {"timezone_id": "Europe/Berlin"}, {"timezone_id": "America/New_York"}


def occurrence(visitor, name):
    return visitor.page.get_by_role("button", name=re.compile(name))


def choose_answer(visitor, question, choice):
    visitor.page.get_by_role("group", name=question).get_by_role("button", name=choice).click()


def test_two_domains_agree_on_a_meeting(visit, alice, bob, tmp_path):
    organizer, guest = visit(alice, WEEK, **BERLIN), visit(bob, WEEK, **NEW_YORK)
    organizer.button("New meeting").click()
    organizer.field("Title").fill("Harbour <b>survey")
    organizer.field("Starts").fill("2040-03-20")
    organizer.field("Starts at").fill("15:00")
    organizer.field("Attendees").fill(bob.address)
    organizer.field("Description").fill("Bring boots.")
    (tmp_path / "map.txt").write_text("North pier")
    organizer.dialog.locator("[type=file]").set_input_files(tmp_path / "map.txt")
    organizer.button("Save").click()

    expect(occurrence(guest, "<b>survey, Tuesday, 10:00 – 11:00, Not answered")).to_be_visible()
    expect(guest.link("Meetings")).to_contain_text("1")
    choose_answer(guest, "Answer to Harbour", "No")
    occurrence(organizer, "Tuesday, 15:00 – 16:00").click()
    expect(organizer.dialog).to_contain_text("Not going")

    organizer.button("Edit").click()
    organizer.field("Starts").fill("2040-03-22")
    organizer.button("Save").click()
    expect(organizer.text("Answered before the time changed")).to_be_visible()
    occurrence(guest, "Thursday, 10:00 – 11:00").click()
    expect(guest.dialog).to_contain_text(re.compile("15:00 in Europe/Berlin.*Bring boots.*map.txt"))
    choose_answer(guest, "Are you going?", "Yes")
    expect(organizer.dialog.get_by_text("Going", exact=True)).to_be_visible()
    guest.check_screen("meeting")


def test_a_series_is_made_and_changed_with_the_keyboard(visit, alice, ann):
    visitor = visit(alice, WEEK, **BERLIN)
    expect(visitor.button("Today")).to_be_visible()
    visitor.allow(422)
    visitor.press("c")
    expect(visitor.field("Title")).to_be_focused()
    visitor.type("Stand-up")
    visitor.field("Repeats").select_option("weekly")
    visitor.field("Wednesday").check()
    visitor.field("Stops").select_option("count")
    visitor.field("Times").fill("3")
    visitor.field("Attendees").fill(f"{ann.address},")
    visitor.field("Ends at").fill("08:00")
    visitor.field("Title").press("Enter")
    expect(visitor.dialog.get_by_role("alert")).to_contain_text("must end after it starts")
    visitor.check_screen("meeting-editor")
    visitor.field("Ends at").fill("09:15")
    visitor.field("Title").press("Enter")
    occurrence(visitor, "Stand-up, Wednesday").press("Enter")
    visitor.button("Cancel meeting").press("Enter")
    visitor.choose("This occurrence")
    visitor.button("Yes, cancel it").press("Enter")
    expect(visitor.button("Restore")).to_be_visible()
    assert starts(ann) == ["2040-03-19T08:00", "2040-03-26T07:00"]
    visitor.press("Escape")
    expect(visitor.dialog).to_have_count(0)
    visitor.press("j")
    expect(occurrence(visitor, "Stand-up, Monday, 0?9:00")).to_be_visible()
    expect(occurrence(visitor, "Wednesday")).to_have_count(0)

    occurrence(visitor, "Stand-up").press("Enter")
    visitor.button("Hide or delete").press("Enter")
    visitor.choose("Delete forever…")
    visitor.button("Delete forever").press("Enter")
    expect(occurrence(visitor, "Stand-up")).to_have_count(0)
    assert starts(ann) == []


def test_a_full_week_its_agenda_and_the_link_for_calendar_apps(visit, a, alice, ann):
    def on(day, start, end):
        return {"start": f"2040-03-{day}T{start}", "end": f"2040-03-{day}T{end}"}

    days = {"start": "2040-03-22", "end": "2040-03-24", "all_day": True, "time_zone": "Asia/Tokyo"}
    call(alice, title="Boat show", **days)
    call(alice, ann, title="Stand-up", repeat={"frequency": "daily"}, **on(19, "08:00", "08:15"))
    call(alice, title="Permit review with the harbour office", **on(20, "09:00", "11:00"))
    call(ann, alice, title="Budget", **on(20, "10:00", "11:30"))
    answer(alice, call(ann, alice, title="Lunch", **on(21, "11:00", "12:00")), "maybe")
    crew = call(ann, alice, title="Crew", repeat=WEEKLY, **on(23, "13:00", "14:00"))
    answer(alice, crew, "yes")
    visitor = visit(alice, WEEK, **BERLIN)
    expect(occurrence(visitor, "Boat show, (Thursday|Friday), All day")).to_have_count(2)
    expect(occurrence(visitor, "Boat show")).to_have_count(2)
    visitor.check_screen("meetings-week")

    visitor = visit(alice, "/meetings/agenda/2040-03-19", viewport=NARROW, **BERLIN)
    occurrence(visitor, "Crew").first.click()
    choose_answer(visitor, "Going this time?", "No")
    expect(visitor.dialog).to_contain_text("Not going")
    assert answers(ann, crew)["alice"] == "yes"
    with visitor.page.expect_download() as download:
        visitor.button("Download for a calendar app").click()
    assert "SUMMARY:Crew" in Path(download.value.path()).read_text()
    visitor.button("Hide from my calendar").click()
    expect(occurrence(visitor, "Crew")).to_have_count(0)
    visitor.button("Undo").click()
    expect(occurrence(visitor, "Crew")).to_have_count(4)
    visitor.check_screen("meetings-agenda")

    visitor.link("Subscribe from a calendar app").click()
    visitor.button("Create a private link").click()
    url = visitor.page.locator(".secret code").inner_text()
    assert "SUMMARY:Boat show" in a.http.get(url[url.index("/api/v1") :]).text
    visitor.check_screen("meetings-subscribe")
