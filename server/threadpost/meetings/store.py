"""Filing revisions and answers, whether they were written here or came from a peer.

Any order of arrival must give the same meeting. So a seat shows the highest revision that lists its
person, who is removed if a higher one exists; and an answer is kept unless the very revision that
it names is held, and does not list its author.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import bindparam, exists, select

from threadpost.accounts.people import find_people
from threadpost.changes.record import News, record
from threadpost.core.addresses import domain_of
from threadpost.core.ids import new_row_id
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import File, attach
from threadpost.meetings.deliveries import send_answers_to_newcomers
from threadpost.meetings.records import IS_OWN_ANSWER, REVISION, SCHEDULE, Meeting, find_attendees
from threadpost.meetings.tables import answers, meetings, revisions, seats
from threadpost.protocol.meeting import Revision
from threadpost.protocol.meeting_answers import Answer
from threadpost.protocol.meeting_schedule import Schedule
from threadpost.threads.blocks import find_blockers

_SEATS = Prepared(select(seats).where(seats.c.meeting_id == bindparam("meeting")))
_DROP_STRANGERS = answers.delete().where(
    answers.c.meeting_id == bindparam("meeting"),
    answers.c.revision == bindparam("number"),
    ~among(answers.c.attendee, "attendees"),
)
_MARK_AWAITED = (
    seats.update()
    .where(seats.c.meeting_id == bindparam("meeting"))
    .values(
        awaited=~seats.c.cancelled
        & (seats.c.address != bindparam("organizer"))
        & ~exists().where(IS_OWN_ANSWER)
    )
)


def start_meeting(tx: Transaction, revision: Revision) -> Meeting:
    meeting = Meeting(new_row_id(), revision.federation_id, revision.organizer.email, 0)
    tx.insert(meetings, [asdict(meeting)])
    return meeting


def store_revision(
    tx: Transaction, meeting: Meeting, revision: Revision, files: Sequence[File]
) -> None:
    """A second copy of a revision changes nothing."""
    if find_attendees(tx, meeting.id, revision.revision):
        return
    schedule, listed = Schedule.of(revision), _find_listed(tx, revision)
    attach(tx, files, REVISION, _insert(tx, meeting, revision, schedule, list(listed)))
    tx.execute(
        _DROP_STRANGERS, meeting=meeting.id, number=revision.revision, attendees=revision.attendees
    )
    if revision.revision > meeting.latest:
        before = find_attendees(tx, meeting.id, meeting.latest)
        send_answers_to_newcomers(tx, meeting, before, revision)
        meeting.latest = revision.revision
        tx.update(meetings, [{"id": meeting.id, "latest": meeting.latest}])
    record(tx, _Seating(tx, meeting, revision, schedule).update(listed))
    tx.execute(_MARK_AWAITED, meeting=meeting.id, organizer=meeting.organizer)


def _find_listed(tx: Transaction, revision: Revision) -> dict[int, str]:
    """Someone listed under two addresses gets one seat: the organizer's, or else the first."""
    addresses = [*reversed(revision.attendees), revision.organizer.email]
    people = find_people(tx, addresses)
    return {people[address].id: address for address in addresses if address in people}


def _insert(
    tx: Transaction, meeting: Meeting, revision: Revision, schedule: Schedule, readers: list[int]
) -> int:
    row = {
        "id": (row_id := new_row_id()),
        "meeting_id": meeting.id,
        "number": revision.revision,
        "stored_at": tx.now,
        "title": revision.title,
        "organizer_name": revision.organizer.name or "",
        "attendees": revision.attendees,
        "readers": readers,
        "schedule": SCHEDULE.dump_json(schedule).decode(),
        "document": revision.document(),
    }
    tx.insert(revisions, [row])
    return row_id


class _Seating:
    """What one new revision does to the seats of this Domain's people."""

    def __init__(
        self, tx: Transaction, meeting: Meeting, revision: Revision, schedule: Schedule
    ) -> None:
        self._tx, self._meeting, self._revision = tx, meeting, revision
        self._is_latest = revision.revision == meeting.latest
        starts_at, ends_at = schedule.span()
        self._shown = {
            "revision": revision.revision,
            "cancelled": revision.status == "cancelled" or not self._is_latest,
            "single": schedule.is_single,
            "starts_at": starts_at,
            "ends_at": ends_at,
        }
        blockers = find_blockers(tx, [meeting.organizer, domain_of(meeting.organizer)])
        self._blockers = {account_id for some in blockers.values() for account_id in some}

    def update(self, listed: dict[int, str]) -> list[News]:
        rows = self._tx.all(_SEATS, meeting=self._meeting.id)
        news = [one for row in rows if (one := self._change(row, listed.pop(row.account_id, None)))]
        return news + [self._add(account_id, address) for account_id, address in listed.items()]

    def _add(self, account_id: int, address: str) -> News:
        is_blocked = account_id in self._blockers and address != self._meeting.organizer
        seat = {"meeting_id": self._meeting.id, "account_id": account_id, "address": address}
        state = {"hidden": is_blocked, "awaited": False, "size": 0}
        self._tx.insert(seats, [seat | self._shown | state])
        return self._news(account_id, address, "meeting.created", notify=self._is_latest)

    def _change(self, seat: Row, address: str | None) -> News | None:
        changes: dict[str, Any]
        if address is not None and self._revision.revision > seat.revision:
            changes = self._shown | {"address": address}
        elif address is not None:
            return self._news(seat.account_id, address, "meeting.updated", notify=False)
        elif self._is_latest and (seat.address in self._revision.removed or not seat.cancelled):
            changes = {"cancelled": True}
        else:
            return None
        if self._is_latest and seat.account_id not in self._blockers:
            changes["hidden"] = False
        key = {"meeting_id": seat.meeting_id, "account_id": seat.account_id}
        self._tx.update(seats, [key | changes])
        return self._news(seat.account_id, seat.address, "meeting.updated", notify=self._is_latest)

    def _news(self, account_id: int, address: str, kind: str, *, notify: bool) -> News:
        notify &= address != self._meeting.organizer and account_id not in self._blockers
        return News(account_id, kind, {"meeting_id": self._meeting.federation_id, "notify": notify})


def store_answer(tx: Transaction, meeting: Meeting, answer: Answer) -> None:
    invited = find_attendees(tx, meeting.id, answer.revision)
    if invited and answer.attendee not in invited:
        return
    row = answer._asdict() | {"meeting_id": meeting.id}
    if tx.first(select(answers.c.id).filter_by(**row)):
        return
    tx.insert(answers, [row | {"id": new_row_id()}])
    theirs = (seats.c.meeting_id == meeting.id) & (seats.c.address == answer.attendee)
    tx.execute(seats.update().where(theirs), awaited=False)
    concerned = (seats.c.meeting_id == meeting.id) & (seats.c.revision >= answer.revision)
    about = {"meeting_id": meeting.federation_id, "notify": False}
    rows = tx.all(select(seats.c.account_id).where(concerned))
    record(tx, [News(account_id, "meeting.updated", about) for (account_id,) in rows])
