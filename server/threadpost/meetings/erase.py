"""What becomes of meetings when their organizer erases them or an account is deleted, and when
nobody here has one any more."""

from sqlalchemy import ColumnElement, and_, exists, select

from threadpost.accounts.people import Person
from threadpost.changes.record import News, record
from threadpost.core.transaction import Transaction
from threadpost.files.holds import release
from threadpost.files.tables import files
from threadpost.meetings.attend import write_answer
from threadpost.meetings.deliveries import MEETING, RSVP
from threadpost.meetings.gate import take_chair, take_seat
from threadpost.meetings.publish import amend
from threadpost.meetings.records import REVISION, lock_meetings
from threadpost.meetings.storage import unseat
from threadpost.meetings.tables import answers, meetings, revisions, seats
from threadpost.outbox.tables import jobs

_AT_ONCE = 100


def leave_meetings(tx: Transaction, person: Person, *which: ColumnElement[bool]) -> bool:
    """Cancels or declines some of what is still to come. True once nothing is left to do."""
    own = and_(seats.c.account_id == person.id, *which)
    upcoming = select(meetings.c.federation_id).join_from(seats, meetings)
    upcoming = upcoming.where(own, ~seats.c.cancelled, seats.c.ends_at > tx.now).limit(_AT_ONCE)
    ids = list(tx.execute(upcoming).scalars())
    for meeting_id in lock_meetings(tx, ids) if ids else ():
        seat = take_seat(tx, person, meeting_id)
        if seat.is_organizer:
            amend(tx, seat.meeting, seat.held, status="cancelled")
        elif not seat.is_cancelled:
            write_answer(tx, seat, "no", None)
        unseat(tx, person.id, seat.meeting.id)
    return len(ids) < _AT_ONCE


def erase_meeting(tx: Transaction, person: Person, meeting_id: str) -> None:
    meeting = take_chair(tx, person, meeting_id).meeting
    leave_meetings(tx, person, seats.c.meeting_id == meeting.id)
    unseat(tx, person.id, meeting.id)  # also if it is over
    record(tx, [News(person.id, "meeting.deleted", {"meeting_id": meeting.federation_id})])


def erase_unheld_meetings(tx: Transaction) -> None:
    """Content goes once nobody here has a seat, and no delivery is pending."""
    is_unheld = ~exists().where(seats.c.meeting_id == meetings.c.id)
    has_content = exists().where(revisions.c.meeting_id == meetings.c.id) | exists().where(
        answers.c.meeting_id == meetings.c.id
    )
    found = select(meetings.c.id).where(is_unheld, has_content).order_by(meetings.c.id)
    if locked := set(tx.execute(found.with_for_update(of=meetings)).scalars()):
        unheld = set(tx.execute(found).scalars())  # a seat may have come while we waited
        for meeting_id in (locked & unheld) - _being_delivered(tx):
            _erase(tx, meeting_id)


def _being_delivered(tx: Transaction) -> set[int]:
    pending = jobs.c.finished_at.is_(None) & jobs.c.kind.in_([MEETING, RSVP])
    return {row.payload["meeting"] for row in tx.execute(select(jobs.c.payload).where(pending))}


def _erase(tx: Transaction, meeting_id: int) -> None:
    its_revisions = select(revisions.c.id).where(revisions.c.meeting_id == meeting_id)
    release(tx, (files.c.holder == REVISION) & files.c.holder_id.in_(its_revisions))
    for table in (answers, revisions):
        tx.execute(table.delete().where(table.c.meeting_id == meeting_id))
