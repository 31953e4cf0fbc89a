from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from threadpost.accounts.client import From
from threadpost.accounts.gate import Caller, Sender, SignedIn
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import Db
from threadpost.core.idempotency import IdempotencyKey, write_once
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.meetings import agenda, attend, feed, organize, show
from threadpost.meetings.compose import with_clean_html
from threadpost.meetings.erase import erase_meeting
from threadpost.meetings.schemas import (
    CalendarFeed,
    IssuedCalendarFeed,
    Meeting,
    MeetingCounts,
    MeetingPatch,
    NewAnswer,
    NewMeeting,
    Occurrence,
    OccurrencePatch,
    Revision,
)
from threadpost.meetings.times import Moment
from threadpost.threads.schemas import NewMembers

router = APIRouter(tags=["Meetings"])


class CalendarResponse(Response):
    media_type = "text/calendar"

    def __init__(self, content: Any, status_code: int = 200) -> None:
        headers = {
            "Content-Disposition": "attachment",
            "X-Content-Type-Options": "nosniff",
            "Cache-Control": "private, no-store",
        }
        super().__init__(content, status_code, headers)


@router.get("/meetings")
async def list_agenda(
    since: Annotated[Moment, Query(alias="from")],
    to: Annotated[Moment, Query()],
    caller: Caller,
    db: Db,
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Occurrence]:
    """The occurrences that overlap a range, earliest first. Cancelled ones say so in `status`."""
    return await db.read_at_length(agenda.list_agenda, caller, since, to, limit, cursor)


@router.post("/meetings", status_code=201)
async def create_meeting(new: NewMeeting, caller: Sender, once: IdempotencyKey, db: Db) -> Meeting:
    """Call a meeting. The answer means that it is on disk, and its invitations will be sent."""
    new = await with_clean_html(new)
    return await write_once(db, once, caller.id, Meeting, organize.create_meeting, caller, new)


@router.get("/meetings/invitations")
async def list_invitations(
    caller: Caller, db: Db, limit: PageLimit = DEFAULT_LIMIT, cursor: PageCursor = None
) -> Page[Occurrence]:
    """The next occurrence of each meeting that awaits your answer, earliest first."""
    return await db.read_at_length(agenda.list_invitations, caller, limit, cursor)


@router.get("/meetings/counts")
async def count_meetings(caller: Caller, db: Db) -> MeetingCounts:
    """How many invitations await your answer."""
    return await db.read_at_length(agenda.count_invitations, caller)


@router.get("/meetings/feed")
async def get_calendar_feed(caller: Caller, db: Db) -> CalendarFeed:
    """Whether you have a feed for calendar apps."""
    return await db.read(feed.show_feed, caller)


@router.post("/meetings/feed", status_code=201)
async def create_calendar_feed(session: SignedIn, client: From, db: Db) -> IssuedCalendarFeed:
    """Make a private URL for calendar apps to subscribe to. Any earlier one stops working."""
    return await db.write(feed.issue_feed, session, client.ip)


@router.delete("/meetings/feed", status_code=204)
async def revoke_calendar_feed(session: SignedIn, client: From, db: Db) -> None:
    """Stop the feed's URL from working."""
    await db.write(feed.revoke_feed, session.person, client.ip)


@router.get("/meetings/feed.ics", response_class=CalendarResponse)
async def read_calendar_feed(token: Annotated[str, Query(max_length=255)], db: Db) -> Response:
    """Every meeting that is not hidden, as iCalendar. The token is all the sign-in it needs."""
    return CalendarResponse(await db.read_at_length(feed.export_feed, token))


@router.get("/meetings/{meeting_id}.ics", response_class=CalendarResponse)
async def export_meeting(meeting_id: str, caller: Caller, db: Db) -> Response:
    """One meeting as iCalendar."""
    return CalendarResponse(await db.read_at_length(feed.export_meeting, caller, meeting_id))


@router.get("/meetings/{meeting_id}")
async def get_meeting(
    meeting_id: str, caller: Caller, db: Db, occurrence: Annotated[Moment | None, Query()] = None
) -> Meeting:
    """A meeting with everyone's answer, or one occurrence of it, named by its original start."""
    return await db.read_at_length(show.show_meeting, caller, meeting_id, occurrence)


@router.patch("/meetings/{meeting_id}")
async def change_meeting(
    meeting_id: str, patch: MeetingPatch, caller: Caller, once: IdempotencyKey, db: Db
) -> Meeting:
    """Send a new revision. Anyone but the organizer gets `403 not_organizer`."""
    args = caller, meeting_id, await with_clean_html(patch)
    return await write_once(db, once, caller.id, Meeting, organize.change_meeting, *args)


@router.delete("/meetings/{meeting_id}", status_code=204)
async def delete_meeting(meeting_id: str, caller: Caller, db: Db, erase: bool = False) -> None:
    """Take it off your agenda until its next revision. This neither declines nor cancels.

    With `erase`, its organizer cancels what is still to come, and frees its storage for good.
    """
    if erase:
        await db.write(erase_meeting, caller, meeting_id)
    else:
        await db.write(attend.set_hidden, caller, meeting_id, True)


@router.post("/meetings/{meeting_id}/unhide", status_code=204)
async def unhide_meeting(meeting_id: str, caller: Caller, db: Db) -> None:
    """Put a hidden meeting back on your agenda."""
    await db.write(attend.set_hidden, caller, meeting_id, False)


@router.post("/meetings/{meeting_id}/cancel")
async def cancel_meeting(meeting_id: str, caller: Caller, once: IdempotencyKey, db: Db) -> Meeting:
    """Cancel every occurrence, for everyone."""
    args = caller, meeting_id, MeetingPatch(status="cancelled")
    return await write_once(db, once, caller.id, Meeting, organize.change_meeting, *args)


@router.patch("/meetings/{meeting_id}/occurrences/{occurrence}")
async def change_occurrence(
    meeting_id: str,
    occurrence: Moment,
    patch: OccurrencePatch,
    caller: Caller,
    once: IdempotencyKey,
    db: Db,
) -> Meeting:
    """Move, reword or cancel one occurrence, named by its original start."""
    args = caller, meeting_id, occurrence, await with_clean_html(patch)
    return await write_once(db, once, caller.id, Meeting, organize.change_occurrence, *args)


@router.post("/meetings/{meeting_id}/attendees")
async def add_attendees(
    meeting_id: str, new: NewMembers, caller: Caller, once: IdempotencyKey, db: Db
) -> Meeting:
    """Invite more people. They see the meeting from this revision on, and everyone's answer."""
    args = caller, meeting_id, new.addresses
    return await write_once(db, once, caller.id, Meeting, organize.add_attendees, *args)


@router.delete("/meetings/{meeting_id}/attendees/{address:path}", status_code=204)
async def remove_attendee(meeting_id: str, address: TypedAddress, caller: Caller, db: Db) -> None:
    """They see the meeting as cancelled, and get nothing more."""
    await db.write(organize.remove_attendee, caller, meeting_id, address)


@router.post("/meetings/{meeting_id}/answers")
async def answer_meeting(
    meeting_id: str, new: NewAnswer, caller: Caller, once: IdempotencyKey, db: Db
) -> Meeting:
    """Say yes, no or maybe, to the whole meeting or to one occurrence. The latest answer counts."""
    args = caller, meeting_id, new
    return await write_once(db, once, caller.id, Meeting, attend.answer_meeting, *args)


@router.get("/meetings/{meeting_id}/revisions")
async def list_revisions(
    meeting_id: str,
    caller: Caller,
    db: Db,
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Revision]:
    """The revisions to which you were invited, newest first."""
    return await db.read_at_length(show.list_revisions, caller, meeting_id, limit, cursor)
