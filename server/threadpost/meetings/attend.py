"""What an attendee does: answer (15.5), and hide a meeting (15.7)."""

from sqlalchemy import func, select

from threadpost.accounts.people import Person
from threadpost.changes.record import News, record
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.meetings import schemas
from threadpost.meetings.deliveries import send_answer
from threadpost.meetings.gate import Seat, check_occurrence, take_seat
from threadpost.meetings.show import show_meeting
from threadpost.meetings.store import store_answer
from threadpost.meetings.tables import answers, seats
from threadpost.protocol.meeting import Choice
from threadpost.protocol.meeting_answers import Answer
from threadpost.threads.write import count_sends


def answer_meeting(
    tx: Transaction, person: Person, meeting_id: str, new: schemas.NewAnswer
) -> schemas.Meeting:
    seat = take_seat(tx, person, meeting_id)
    check_occurrence(seat, new.occurrence)
    if seat.is_organizer:
        raise Problem(403, "is_organizer", "An organizer does not answer their own meeting.")
    is_off = new.occurrence is not None and seat.held.schedule.at(new.occurrence).cancelled
    if seat.is_cancelled or is_off:
        raise Problem(409, "cancelled", "This meeting has been cancelled.")
    count_sends(tx, [person])
    write_answer(tx, seat, new.answer, new.occurrence)
    return show_meeting(tx, person, meeting_id, new.occurrence)


def write_answer(tx: Transaction, seat: Seat, choice: Choice, occurrence: int | None) -> None:
    """It is stamped later than the person's last answer, whatever the clock says."""
    own = (answers.c.meeting_id == seat.meeting.id) & (answers.c.attendee == seat.address)
    last = tx.scalar(select(func.max(answers.c.answered_at)).where(own)) or 0
    answer = Answer(seat.address, occurrence, choice, seat.meeting.latest, max(tx.now, last + 1))
    store_answer(tx, seat.meeting, answer)
    send_answer(tx, seat.meeting, answer, seat.held.revision.attendees)


def set_hidden(tx: Transaction, person: Person, meeting_id: str, hidden: bool) -> None:
    seat = take_seat(tx, person, meeting_id)
    if seat.hidden != hidden:
        own = (seats.c.meeting_id == seat.meeting.id) & (seats.c.account_id == person.id)
        tx.execute(seats.update().where(own), hidden=hidden)
        kind = "meeting.deleted" if hidden else "meeting.updated"
        record(tx, [News(person.id, kind, {"meeting_id": seat.meeting.federation_id})])
