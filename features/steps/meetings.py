"""Calling, changing and answering meetings. A time is on the clocks of the meeting's zone."""

import json
from datetime import datetime, timedelta

from behave import step

from deploy.test_peer.envelope import new_id
from deploy.test_peer.request import Request
from features.world.phrases import action, outcome
from features.world.tables import assert_table

YEAR = {"from": "2040-01-01", "to": "2041-01-01"}
CALLS = '{name:Name} calls {guests:People} to "{title:Text}" on {day:S} at {clock:S}'


def _agenda(person):
    return person.items("/meetings", **YEAR)


def _path(context, title):
    """Whoever learns a meeting's id may try it, and it stays the same when it is hidden."""
    return f"/meetings/{context.meeting_ids[title]}"


@action(CALLS + " UTC")
@action(CALLS + " in {zone:S}, weekly, {count:d} times")
def call(context, name, guests, title, day, clock, zone="UTC", count=None):
    start = datetime.fromisoformat(f"{day}T{clock}")
    meeting = context.cast[name].post(
        "/meetings",
        title=title,
        attendees=context.cast.addresses(guests),
        start=str(start),
        end=str(start + timedelta(hours=1)),
        time_zone=zone,
        repeat=count and {"frequency": "weekly", "count": count},
    )
    context.meeting_ids = getattr(context, "meeting_ids", {}) | {title: meeting["id"]}


@action('{name:Name} answers {answer:l} to the meeting "{title:Text}"')
@action('{name:Name} answers {answer:l} to the {day:S} of the meeting "{title:Text}"')
def answer_meeting(context, name, answer, title, day=None):
    person = context.cast[name]
    occurrence = day and _occurrence(person, day)
    person.post(f"{_path(context, title)}/answers", answer=answer, occurrence=occurrence)


@action('{name:Name} reschedules "{title:Text}" to {day:S} at {clock:S}')
def move(context, name, title, day, clock):
    context.cast[name].patch(_path(context, title), start=f"{day}T{clock}")


@action('{name:Name} cancels the meeting "{title:Text}"')
def cancel(context, name, title):
    context.cast[name].post(f"{_path(context, title)}/cancel")


@action('{name:Name} cancels the {day:S} of the meeting "{title:Text}"')
def cancel_occurrence(context, name, day, title):
    person = context.cast[name]
    path = f"{_path(context, title)}/occurrences/{_occurrence(person, day)}"
    person.patch(path, status="cancelled")


@action('{name:Name} adds {guests:People} to the meeting "{title:Text}"')
def add(context, name, guests, title):
    addresses = context.cast.addresses(guests)
    context.cast[name].post(f"{_path(context, title)}/attendees", addresses=addresses)


@action('{name:Name} takes {guest:Who} off the meeting "{title:Text}"')
def remove(context, name, guest, title):
    context.cast[name].delete(f"{_path(context, title)}/attendees/{context.cast.address(guest)}")


@action('{name:Name} hides the meeting "{title:Text}"')
def hide(context, name, title):
    context.cast[name].delete(_path(context, title))


@outcome("the agendas show:")
def agendas_show(context):
    """Everyone with an account is looked at, so whoever has no row must see nothing."""
    seen = [
        _row(context, person, one) for person in context.cast.present for one in _agenda(person)
    ]
    assert_table(context.table, seen, one_row_each="person")


@outcome('{name:Name} sees the revisions {numbers} of "{title:Text}"')
def sees_revisions(context, name, numbers, title):
    revisions = context.cast[name].items(f"{_path(context, title)}/revisions")
    seen = ", ".join(str(one["revision"]) for one in reversed(revisions))
    assert seen == numbers, f"{name} sees the revisions {seen}."


@step('the test peer sends {to:Name} a revision of "{title:Text}" from {organizer:Who}')
@step('the test peer sends {to:Name} a revision of "{title:Text}" from {organizer:Who}, with:')
def forge(context, to, title, organizer):
    peer, guest, now = context.peer, context.cast[to], context.stack.clock.now()
    organizer = context.cast.address(organizer)
    meeting = {
        "federation_id": context.meeting_ids.get(title) or new_id(now),
        "revision": 99,
        "status": "confirmed",
        "organizer": {"email": organizer},
        "attendees": [organizer, guest.address],
        "title": title,
        "description": "",
        "start": "2040-06-01T03:00:00Z",
        "end": "2040-06-01T04:00:00Z",
        "time_zone": "UTC",
    }
    meeting |= {row["field"]: json.loads(row["value"]) for row in context.table or ()}
    envelope = {
        "version": "0.3",
        "kind": "meeting",
        "envelope_id": new_id(now),
        "origin_domain": peer.name,
        "origin_sent_at": f"{now:%Y-%m-%dT%H:%M:%S}Z",
        "recipients": [guest.address],
        "meeting": meeting,
    }
    peer.send([Request(envelope, peer.name, guest.domain, peer.own_key, now)])


def _occurrence(person, day):
    return next(one["occurrence"] for one in _agenda(person) if one["start"].startswith(day))


def _row(context, person, one):
    query = {"occurrence": one["occurrence"]}
    attendees = person.get(f"/meetings/{one['meeting_id']}", **query)["attendees"]
    row = {"person": person.name, "title": one["title"], "status": one["status"]}
    for choice in ("yes", "no", "maybe", None):
        who = [each["address"] for each in attendees if each["answer"] == choice]
        row[choice or "silent"] = context.cast.shorts(who)
    return row | {"start (UTC)": one["start"][:16].replace("T", " ")}
