"""Reading what is held of a meeting."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, bindparam, select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import File, files_held_by
from threadpost.meetings.tables import answers, meetings, revisions, seats
from threadpost.protocol.meeting import AS_STORED, Revision
from threadpost.protocol.meeting_answers import Answer, Answers
from threadpost.protocol.meeting_schedule import Schedule

REVISION = "meeting_revision"
"""The holder of a meeting's files."""
SCHEDULE = TypeAdapter(Schedule)
ANSWER = tuple(answers.c[name] for name in Answer._fields)
IS_OWN_ANSWER = (answers.c.meeting_id == seats.c.meeting_id) & (
    answers.c.attendee == seats.c.address
)

_LOCK = Prepared(
    select(meetings)
    .where(among(meetings.c.federation_id, "ids"))
    .order_by(meetings.c.id)
    .with_for_update()
)
_is_revision = (revisions.c.meeting_id == bindparam("meeting")) & (
    revisions.c.number == bindparam("number")
)
_ATTENDEES = Prepared(select(revisions.c.attendees).where(_is_revision))
_REVISION = Prepared(select(revisions).where(_is_revision))


@dataclass(slots=True)
class Meeting:
    id: int
    federation_id: str
    organizer: str
    latest: int


class Held(NamedTuple):
    """A stored revision."""

    id: int
    revision: Revision
    schedule: Schedule
    stored_at: int

    @classmethod
    def of(cls, row: Row) -> "Held":
        revision = Revision.model_validate(row.document, context=AS_STORED)
        return cls(row.id, revision, SCHEDULE.validate_json(row.schedule), row.stored_at)

    def files(self, tx: Transaction) -> list[File]:
        return files_held_by(tx, REVISION, [self.id]).get(self.id, [])


def lock_meetings(tx: Transaction, federation_ids: Iterable[str]) -> dict[str, Meeting]:
    """Comes before any change, or an answer and an invitation could miss each other."""
    rows = tx.all(_LOCK, ids=list(federation_ids))
    return {row.federation_id: Meeting(*row) for row in rows}


def find_attendees(tx: Transaction, meeting_id: int, number: int) -> list[str]:
    """Empty if the revision is not held, since each lists at least its organizer."""
    return tx.scalar(_ATTENDEES, meeting=meeting_id, number=number) or []


def get_revision(tx: Transaction, meeting_id: int, number: int) -> Held:
    """One that a seat or a job names, and that is therefore kept."""
    [row] = tx.all(_REVISION, meeting=meeting_id, number=number)
    return Held.of(row)


def find_answers(tx: Transaction, meeting_id: int, *which: ColumnElement[bool]) -> Answers:
    rows = tx.all(select(*ANSWER).where(answers.c.meeting_id == meeting_id, *which))
    return Answers(Answer(*row) for row in rows)
