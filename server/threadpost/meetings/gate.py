"""Who may see a meeting, change it, or fetch one of its files. Nothing else decides that."""

from typing import NamedTuple

from sqlalchemy import bindparam, select

from threadpost.accounts.people import Person
from threadpost.core.errors import Problem, not_found
from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.meetings.carry import under_current_rules
from threadpost.meetings.records import REVISION, Held, Meeting, get_revision, lock_meetings
from threadpost.meetings.tables import meetings, revisions, seats
from threadpost.threads.gate import FILE_GATES, normal_id

SEEN = seats.join(meetings).join(
    revisions,
    (revisions.c.meeting_id == seats.c.meeting_id) & (revisions.c.number == seats.c.revision),
)
"""Each seat, with its meeting and the revision that it shows."""
_SEAT = Prepared(
    select(meetings, seats.c.address, seats.c.hidden, seats.c.revision)
    .join_from(meetings, seats)
    .where(
        meetings.c.federation_id == bindparam("meeting"), seats.c.account_id == bindparam("owner")
    )
)


class Seat(NamedTuple):
    meeting: Meeting
    address: str
    hidden: bool
    held: Held

    @property
    def is_organizer(self) -> bool:
        return self.address == self.meeting.organizer

    @property
    def is_removed(self) -> bool:
        return self.held.revision.revision < self.meeting.latest

    @property
    def is_cancelled(self) -> bool:
        return self.is_removed or self.held.revision.status == "cancelled"


def find_seat(tx: Transaction, person: Person, meeting_id: str) -> Seat:
    """For reading."""
    row = tx.first(_SEAT, meeting=normal_id(meeting_id), owner=person.id)
    if row is None:
        raise not_found("meeting")
    meeting = Meeting(*row[: len(meetings.c)])
    return Seat(meeting, row.address, row.hidden, get_revision(tx, meeting.id, row.revision))


def take_seat(tx: Transaction, person: Person, meeting_id: str) -> Seat:
    """For changing: the meeting is locked."""
    lock_meetings(tx, [normal_id(meeting_id)])
    return find_seat(tx, person, meeting_id)


def take_chair(tx: Transaction, person: Person, meeting_id: str) -> Seat:
    """For writing the next revision."""
    seat = take_seat(tx, person, meeting_id)
    if not seat.is_organizer:
        raise Problem(403, "not_organizer", "Only its organizer can change a meeting.")
    return seat._replace(held=seat.held._replace(revision=under_current_rules(seat.held.revision)))


def check_occurrence(seat: Seat, occurrence: int | None) -> None:
    if occurrence is not None and not seat.held.schedule.has(occurrence):
        raise not_found("occurrence of this meeting")


def _may_fetch(tx: Transaction, person: Person, file: File) -> bool:
    readers = tx.scalar(select(revisions.c.readers).where(revisions.c.id == file.holder_id))
    return person.id in (readers or ())


FILE_GATES[REVISION] = _may_fetch
