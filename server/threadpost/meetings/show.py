"""A meeting and its history, as one person sees them."""

from typing import Any

from sqlalchemy import select

from threadpost.accounts.people import Person, find_people
from threadpost.core.clock import rfc3339
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.settings import MIB
from threadpost.core.transaction import Transaction
from threadpost.files.schemas import Attachment
from threadpost.meetings import schemas
from threadpost.meetings.gate import Seat, check_occurrence, find_seat
from threadpost.meetings.records import SCHEDULE, Held, find_answers, get_revision
from threadpost.meetings.tables import answers, revisions
from threadpost.protocol.meeting_answers import Answer
from threadpost.protocol.meeting_schedule import Schedule

_MOST_TEXT_ON_A_PAGE = 16 * MIB


def show_meeting(
    tx: Transaction, person: Person, meeting_id: str, occurrence: int | None = None
) -> schemas.Meeting:
    seat = find_seat(tx, person, meeting_id)
    check_occurrence(seat, occurrence)
    attendees = _attendees(tx, seat, occurrence)
    fields = _content(tx, seat.held) | {
        "id": seat.meeting.federation_id,
        "occurrence": None,
        "attendees": attendees,
        "is_organizer": seat.is_organizer,
        "answer": next(one.answer for one in attendees if one.address == seat.address),
        "removed": seat.is_removed,
        "hidden": seat.hidden,
    }
    if occurrence is not None:
        fields |= occurrence_fields(seat.held, occurrence)
    if seat.is_cancelled:
        fields["status"] = "cancelled"
    return schemas.Meeting.model_validate(fields)


def list_revisions(
    tx: Transaction, person: Person, meeting_id: str, limit: int, cursor: str | None
) -> Page[schemas.Revision]:
    """Newest first, and only those to which the person was invited (15.4)."""
    seat = find_seat(tx, person, meeting_id)
    newest = seat.held.revision.revision
    if cursor is not None:
        newest = max(0, min(newest, read_cursor(cursor, int)[0] - 1))
    earlier = (revisions.c.meeting_id == seat.meeting.id) & (revisions.c.number <= newest)
    query = select(revisions.c.number, revisions.c.readers).where(earlier)
    rows = tx.all(query.order_by(revisions.c.number.desc()).limit(limit + 1))
    items, text = [], 0
    for count, (number, readers) in enumerate(rows[:limit], 1):
        if person.id in readers:
            held = get_revision(tx, seat.meeting.id, number)
            items.append(
                schemas.Revision(**_content(tx, held), received_at=rfc3339(held.stored_at))
            )
            text += len(items[-1].model_dump_json())
        if text > _MOST_TEXT_ON_A_PAGE:
            limit = count
            break
    return Page(items=items, next_cursor=cut_page(rows, limit, lambda row: (row.number,))[1])


def _content(tx: Transaction, held: Held) -> dict[str, Any]:
    organizer = held.revision.organizer
    return held.revision.model_dump() | {
        "organizer": {"address": organizer.email, "name": organizer.name or ""},
        "attachments": [Attachment.of(file) for file in held.files(tx)],
    }


def occurrence_fields(held: Held, original: int) -> dict[str, Any]:
    """Those in which one occurrence differs from its series."""
    one = held.schedule.at(original)
    times = {"occurrence": original, "start": one.start, "end": one.end}
    fields: dict[str, Any] = {name: rfc3339(moment) for name, moment in times.items()}
    for override in held.revision.overrides:
        if override.occurrence == original:
            own = override.model_dump(exclude_none=True)
            return ({"description_html": None} if "description" in own else {}) | own | fields
    return fields


def _attendees(tx: Transaction, seat: Seat, occurrence: int | None) -> list[schemas.Attendee]:
    revision = seat.held.revision
    given = find_answers(tx, seat.meeting.id, answers.c.revision <= revision.revision)
    counting = {one: given.of(one, occurrence) for one in revision.attendees}
    moved = _moved_since(tx, seat, {one.revision for one in counting.values() if one}, occurrence)
    names = {address: one.name for address, one in find_people(tx, revision.attendees).items()}
    names[revision.organizer.email] = revision.organizer.name or ""
    return [
        _attendee(seat, address, names.get(address, ""), answer, moved)
        for address, answer in counting.items()
    ]


def _attendee(
    seat: Seat, address: str, name: str, answer: Answer | None, moved: set[int]
) -> schemas.Attendee:
    is_organizer = address == seat.meeting.organizer
    return schemas.Attendee(
        address=address,
        name=name,
        answer=answer.answer if answer else "yes" if is_organizer else None,
        answered_at=rfc3339(answer.answered_at) if answer else None,
        outdated=answer is not None and answer.revision in moved,
    )


def _moved_since(
    tx: Transaction, seat: Seat, numbers: set[int], occurrence: int | None
) -> set[int]:
    """Those of the revisions in which the meeting, or the occurrence, was at another time."""
    named = (revisions.c.meeting_id == seat.meeting.id) & revisions.c.number.in_(numbers)
    rows = tx.all(select(revisions.c.number, revisions.c.schedule).where(named)) if numbers else ()
    now = _timing(seat.held.schedule, occurrence)
    return {row[0] for row in rows if _timing(SCHEDULE.validate_json(row[1]), occurrence) != now}


def _timing(schedule: Schedule, occurrence: int | None) -> tuple[object, ...] | None:
    if occurrence is None:
        return schedule.start, schedule.end, schedule.rule
    one = schedule.at(occurrence)
    return (one.start, one.end) if schedule.has(occurrence) else None
