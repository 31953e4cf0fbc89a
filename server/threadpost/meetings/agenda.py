"""One person's occurrences in a range of time.

Nothing is expanded ahead. The database pages through single meetings, each series that touches the
range yields its occurrences on demand, and a merge takes as many as fill the page.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import bindparam, exists, select, tuple_

from threadpost.accounts.people import Person
from threadpost.core.clock import DAY, rfc3339
from threadpost.core.errors import invalid
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.meetings import schemas
from threadpost.meetings.gate import SEEN
from threadpost.meetings.records import ANSWER, SCHEDULE
from threadpost.meetings.tables import answers, meetings, revisions, seats
from threadpost.protocol.meeting_answers import Answer, Answers
from threadpost.protocol.meeting_schedule import Occurrence, Schedule
from threadpost.protocol.meeting_time import EARLIEST, LATEST

Key = tuple[int, int, int]
_SMALL_SCHEDULE = 2000
_SMALL_RANGE_DAYS = 45
_PAGE = Page[schemas.Occurrence]

_SHOWN = (
    select(seats.c.meeting_id, meetings.c.federation_id, seats.c.address, seats.c.cancelled)
    .add_columns(meetings.c.organizer, revisions.c.organizer_name, revisions.c.title)
    .add_columns(revisions.c.schedule)
    .select_from(SEEN)
    .where(seats.c.account_id == bindparam("account_id"), ~seats.c.hidden)
    .where(seats.c.ends_at > bindparam("since"))
)
_IN_RANGE = _SHOWN.where(seats.c.single == bindparam("single"), seats.c.starts_at < bindparam("to"))
_SERIES = Prepared(_IN_RANGE)
_SINGLES = Prepared(
    _IN_RANGE.where(
        tuple_(seats.c.starts_at, seats.c.meeting_id)
        > tuple_(
            bindparam("start", type_=seats.c.starts_at.type),
            bindparam("meeting", type_=seats.c.meeting_id.type),
        )
    )
    .order_by(seats.c.starts_at, seats.c.meeting_id)
    .limit(bindparam("most"))
)
_is_own = (answers.c.meeting_id == seats.c.meeting_id) & (answers.c.attendee == seats.c.address)
_UNANSWERED = _SHOWN.where(
    ~seats.c.cancelled, seats.c.address != meetings.c.organizer, ~exists().where(_is_own)
)
_OWN_ANSWERS = Prepared(
    select(answers.c.meeting_id, *ANSWER)
    .join_from(seats, answers, _is_own)
    .where(seats.c.account_id == bindparam("account_id"), among(seats.c.meeting_id, "ids"))
)


class _Entry(NamedTuple):
    key: Key
    occurrence: Occurrence
    schedule: Schedule
    row: Row


def list_agenda(
    tx: Transaction, person: Person, since: int, to: int, limit: int, cursor: str | None
) -> Page[schemas.Occurrence]:
    if to <= since:
        raise invalid("to", "must be later than from")
    after = _read_key(cursor)
    scope = {"account_id": person.id, "since": since, "to": to}
    page = {"start": after[0], "meeting": after[1], "most": limit + 1}
    singles = map(_single, tx.all(_SINGLES, single=True, **scope, **page))
    series = [_entries(row, since, to, after) for row in tx.all(_SERIES, single=False, **scope)]
    return _page(tx, person, list(islice(heapq.merge(singles, *series), limit + 1)), limit)


def list_invitations(
    tx: Transaction, person: Person, limit: int, cursor: str | None
) -> Page[schemas.Occurrence]:
    """The next occurrence of each meeting that the person has yet to answer."""
    upcoming: list[_Entry] = []
    for row in tx.all(_UNANSWERED, account_id=person.id, since=tx.now):
        entries = _entries(row, tx.now, LATEST, _read_key(None))
        upcoming += islice((entry for entry in entries if not entry.occurrence.cancelled), 1)
    after = _read_key(cursor)
    return _page(tx, person, sorted(entry for entry in upcoming if entry.key > after), limit)


def _read_key(cursor: str | None) -> Key:
    return (EARLIEST, 0, 0) if cursor is None else read_cursor(cursor, int, int, int)


def _single(row: Row) -> _Entry:
    schedule = SCHEDULE.validate_json(row.schedule)
    start = schedule.start
    return _Entry(
        (start, row.meeting_id, start), Occurrence(start, start, schedule.end), schedule, row
    )


def _entries(row: Row, since: int, to: int, after: Key) -> Iterator[_Entry]:
    schedule, occurrences = _occurrences(row.schedule, since, to, after[0])
    for one in occurrences:
        if (key := (one.start, row.meeting_id, one.original)) > after:
            yield _Entry(key, one, schedule, row)


def _occurrences(
    stored: str, since: int, to: int, not_before: int
) -> tuple[Schedule, Iterable[Occurrence]]:
    """A small expansion is remembered, since the range's next page will want it too."""
    if len(stored) <= _SMALL_SCHEDULE and to - since <= _SMALL_RANGE_DAYS * DAY:
        schedule, first = _first_occurrences(stored, since, to)
        if len(first) <= _SMALL_RANGE_DAYS:
            return schedule, first
    schedule = SCHEDULE.validate_json(stored)
    return schedule, schedule.between(since, to, not_before)


@lru_cache(maxsize=256)
def _first_occurrences(stored: str, since: int, to: int) -> tuple[Schedule, list[Occurrence]]:
    schedule = SCHEDULE.validate_json(stored)
    return schedule, list(islice(schedule.between(since, to), _SMALL_RANGE_DAYS + 1))


def _page(
    tx: Transaction, person: Person, entries: Sequence[_Entry], limit: int
) -> Page[schemas.Occurrence]:
    entries, after = cut_page(entries, limit, lambda entry: entry.key)
    given: dict[int, list[Answer]] = {}
    ids = list({entry.key[1] for entry in entries})
    for meeting_id, *answer in tx.all(_OWN_ANSWERS, account_id=person.id, ids=ids) if ids else ():
        given.setdefault(meeting_id, []).append(Answer(*answer))
    own = {meeting_id: Answers(some) for meeting_id, some in given.items()}
    items = [_show(entry, own.get(entry.key[1])) for entry in entries]
    return _PAGE.model_validate({"items": items, "next_cursor": after})


def _show(entry: _Entry, given: Answers | None) -> dict[str, Any]:
    _, one, schedule, row = entry
    _, meeting_id, address, is_cancelled, organizer, organizer_name, title, _ = row
    answer, start = given.of(address, one.original) if given else None, rfc3339(one.start)
    return {
        "meeting_id": meeting_id,
        "occurrence": start if one.original == one.start else rfc3339(one.original),
        "title": title if one.title is None else one.title,
        "status": "cancelled" if is_cancelled or one.cancelled else "confirmed",
        "start": start,
        "end": rfc3339(one.end),
        "time_zone": schedule.zone,
        "all_day": schedule.all_day,
        "repeats": schedule.rule is not None,
        "organizer": {"address": organizer, "name": organizer_name},
        "is_organizer": address == organizer,
        "answer": answer.answer if answer else "yes" if address == organizer else None,
    }
