"""What an organizer does: call a meeting, and change it. Each change is a revision (15.3)."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import to_json

from threadpost.accounts.people import Person
from threadpost.core.clock import rfc3339
from threadpost.core.errors import Problem, invalid, not_found
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.meetings import schemas
from threadpost.meetings.carry import carried_overrides
from threadpost.meetings.compose import check_dates, guest_list, wire_fields
from threadpost.meetings.gate import Seat, check_occurrence, take_chair
from threadpost.meetings.publish import next_revision, publish, read_revision
from threadpost.meetings.records import Meeting
from threadpost.meetings.show import show_meeting
from threadpost.meetings.storage import charge
from threadpost.meetings.store import start_meeting
from threadpost.meetings.times import to_moment
from threadpost.protocol.meeting import Revision
from threadpost.threads.compose import check_fits, gather_files
from threadpost.threads.quota import Quota
from threadpost.threads.write import Content, count_sends

_CLEARABLE = ("repeat", "description_html")
_TIMING = {"start", "time_zone", "all_day", "repeat"}


def create_meeting(tx: Transaction, person: Person, new: schemas.NewMeeting) -> schemas.Meeting:
    fixed = {
        "federation_id": new_uuid(tx.now),
        "revision": 1,
        "status": "confirmed",
        "organizer": {"email": person.address, "name": person.name or None},
        "attendees": guest_list(tx, person.address, [], new.attendees),
        "description": new.description,
        "time_zone": new.time_zone,
    }
    revision = read_revision(wire_fields(new, new.time_zone) | fixed)
    files = gather_files(tx, person, new.attachments)
    _issue(tx, person, start_meeting(tx, revision), revision, files)
    return show_meeting(tx, person, revision.federation_id)


def change_meeting(
    tx: Transaction, person: Person, meeting_id: str, patch: schemas.MeetingPatch
) -> schemas.Meeting:
    seat = take_chair(tx, person, meeting_id)
    if patch.revision not in (None, seat.meeting.latest):
        detail = f"The meeting is at revision {seat.meeting.latest}. Fetch it again."
        raise Problem(409, "stale_revision", detail, field="revision")
    files = None if patch.attachments is None else gather_files(tx, person, patch.attachments)
    _revise(tx, person, seat, _changes(tx, seat, patch), files)
    return show_meeting(tx, person, meeting_id)


def _changes(tx: Transaction, seat: Seat, patch: schemas.MeetingPatch) -> dict[str, Any]:
    before, zone = seat.held.revision, patch.time_zone or seat.held.revision.time_zone
    given = wire_fields(patch, zone).items()
    changes = {name: value for name, value in given if value is not None or name in _CLEARABLE}
    if patch.start is not None and patch.end is None:
        changes["end"] = rfc3339(seat.held.schedule.end_of(to_moment(patch.start, zone)))
    if patch.attendees is not None:
        changes["attendees"] = guest_list(tx, seat.address, before.attendees, patch.attendees)
    if patch.overrides is None and before.overrides and not _TIMING.isdisjoint(changes):
        plain = next_revision(before, changes | {"overrides": []})
        changes["overrides"] = carried_overrides(before, plain) if plain.repeat else []
    return changes


def change_occurrence(
    tx: Transaction, person: Person, meeting_id: str, original: int, patch: schemas.OccurrencePatch
) -> schemas.Meeting:
    seat = take_chair(tx, person, meeting_id)
    check_occurrence(seat, original)
    before = seat.held.revision
    overrides = {one.occurrence: one.model_dump() for one in before.overrides}
    changes = wire_fields(patch, before.time_zone)
    if "start" in changes:
        changes.setdefault("end", None)
    if patch.status == "confirmed":
        changes["status"] = None
    overrides[original] = overrides.get(original, {"occurrence": rfc3339(original)}) | changes
    if sum(value is not None for value in overrides[original].values()) == 1:
        del overrides[original]
    _revise(tx, person, seat, {"overrides": list(overrides.values())})
    return show_meeting(tx, person, meeting_id, original)


def add_attendees(
    tx: Transaction, person: Person, meeting_id: str, addresses: list[str]
) -> schemas.Meeting:
    seat = take_chair(tx, person, meeting_id)
    before = seat.held.revision.attendees
    attendees = guest_list(tx, seat.address, before, [*before, *addresses])
    _revise(tx, person, seat, {"attendees": attendees})
    return show_meeting(tx, person, meeting_id)


def remove_attendee(tx: Transaction, person: Person, meeting_id: str, address: str) -> None:
    seat = take_chair(tx, person, meeting_id)
    before = seat.held.revision.attendees
    if address not in before:
        raise not_found("attendee")
    if address == seat.address:
        raise invalid("address", "is the organizer's. Cancel the meeting instead")
    _revise(tx, person, seat, {"attendees": [one for one in before if one != address]})


def _revise(
    tx: Transaction,
    person: Person,
    seat: Seat,
    changes: dict[str, Any],
    files: Sequence[File] | None = None,
) -> None:
    """Saving what is already so makes no revision, and troubles nobody."""
    before, held_files = seat.held.revision, seat.held.files(tx)
    revision, files = next_revision(before, changes), held_files if files is None else files
    renumbered = before.model_copy(update={"revision": revision.revision, "removed": []})
    if revision != renumbered or files != held_files:
        is_retreat = files == held_files and _only_withdraws(renumbered, revision)
        _issue(tx, person, seat.meeting, revision, files, held_files, may_overflow=is_retreat)


def _only_withdraws(before: Revision, after: Revision) -> bool:
    """A full account may still call a meeting off, or take someone off it."""
    undone = {"status": before.status, "attendees": before.attendees, "removed": []}
    return (
        after.model_copy(update=undone) == before
        and set(after.attendees) <= set(before.attendees)
        and (after.status == "cancelled" != before.status or bool(after.removed))
    )


def _issue(
    tx: Transaction,
    person: Person,
    meeting: Meeting,
    revision: Revision,
    files: Sequence[File],
    held_files: Sequence[File] = (),
    *,
    may_overflow: bool = False,
) -> None:
    document, held = to_json(revision.document()), {file.sha256 for file in held_files}
    size = len(document) + sum(file.size for file in files if file.sha256 not in held)
    check_dates(revision)
    check_fits(tx, Content(document.decode(), files=files))
    if not may_overflow:
        Quota(tx, [person.id]).spend(person.id, size)
    count_sends(tx, [person])
    publish(tx, meeting, revision, files)
    charge(tx, person.id, meeting.id, size)
