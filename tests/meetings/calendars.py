"""Meetings through the JSON API, and as a peer sends them."""

from datetime import UTC, datetime

from deploy.test_peer.envelope import new_id

PLAN = {"title": "Harbour walk", "start": "2040-03-19T09:00:00Z", "end": "2040-03-19T10:00:00Z"}
WEEKLY = {"frequency": "weekly"}


def call(organizer, *guests, **fields):
    """Calls a meeting with people or addresses, and gives its path."""
    attendees = [getattr(one, "address", one) for one in guests]
    meeting = organizer.call("POST", "/meetings", PLAN | {"attendees": attendees} | fields)
    return f"/meetings/{meeting['id']}"


def answer(person, path, choice, **fields):
    return person.call("POST", f"{path}/answers", {"answer": choice, **fields})


def answers(person, path, **query):
    """By local part."""
    attendees = person.get(path, **query)["attendees"]
    return {one["address"].partition("@")[0]: one["answer"] for one in attendees}


def agenda(person, since="2040-01-01", to="2041-01-01", **query):
    return person.items("/meetings", **{"from": since, "to": to}, **query)


def starts(person, *span, **query):
    """To the minute, of the occurrences that take place."""
    items = agenda(person, *span, **query)
    return [one["start"][:16] for one in items if one["status"] == "confirmed"]


def revision(*guests, organizer="pat@peer.test", **fields):
    return {
        "federation_id": "01941f29-7c00-7a31-9d52-6f0e4b8a1c02",
        "revision": 1,
        "status": "confirmed",
        "organizer": {"email": organizer},
        "attendees": [organizer, *(getattr(one, "address", one) for one in guests)],
        "description": "",
        "time_zone": "UTC",
        **PLAN,
        **fields,
    }


def envelope(recipient, meeting, rsvp=None, origin="peer.test"):
    document = {
        "version": "0.3",
        "kind": "meeting_rsvp" if rsvp else "meeting",
        "envelope_id": new_id(datetime.now(UTC)),
        "origin_domain": origin,
        "origin_sent_at": "2027-01-04T09:30:00Z",
        "recipients": [recipient.address],
        "meeting": meeting,
    }
    return document | ({"rsvp": rsvp} if rsvp else {})


def rsvp(attendee="pia@peer.test", answer="yes", revision=1, second=0, **fields):
    answered_at = f"2027-01-04T09:30:{second:02}Z"
    given = {"attendee_email": attendee, "answer": answer, "revision": revision}
    return given | {"answered_at": answered_at} | fields
