"""One person's occurrences in a range of time.

Nothing is expanded ahead. The database pages through single meetings, each series that touches the
range yields its occurrences on demand, and a merge takes as many as fill the page.
"""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import bindparam, false, func, select, true, tuple_

from threadpost.accounts.people import Person
from threadpost.core.clock import DAY, rfc3339
from threadpost.core.errors import invalid
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.meetings import schemas
from threadpost.meetings.gate import SEEN
from threadpost.meetings.records import ANSWER, IS_OWN_ANSWER, SCHEDULE
from threadpost.meetings.tables import answers, meetings, revisions, seats
from threadpost.protocol.meeting_answers import Answer, Answers
from threadpost.protocol.meeting_schedule import Occurrence, Schedule
from threadpost.protocol.meeting_time import EARLIEST, LATEST

Key = tuple[int, int, int]
Scope = dict[str, int]
_SMALL_SCHEDULE = 2000
_SMALL_RANGE_DAYS = 45
_PAGE = Page[schemas.Occurrence]

_IS_CURRENT = (
    (seats.c.account_id == bindparam("account_id"))
    & (seats.c.hidden == false())
    & (seats.c.ends_at > bindparam("since"))
)
_IS_AWAITED = seats.c.awaited == true()
_SHOWN = (
    select(seats.c.meeting_id, meetings.c.federation_id, seats.c.address, seats.c.cancelled)
    .add_columns(meetings.c.organizer, revisions.c.organizer_name, revisions.c.title)
    .add_columns(revisions.c.schedule)
    .select_from(SEEN)
    .where(_IS_CURRENT, seats.c.single == bindparam("single"), seats.c.starts_at < bindparam("to"))
)
_PAGED = (
    _SHOWN.where(
        tuple_(seats.c.starts_at, seats.c.meeting_id)
        > tuple_(
            bindparam("start", type_=seats.c.starts_at.type),
            bindparam("meeting", type_=seats.c.meeting_id.type),
        )
    )
    .order_by(seats.c.starts_at, seats.c.meeting_id)
    .limit(bindparam("most"))
)
_SERIES, _AWAITED_SERIES = Prepared(_SHOWN), Prepared(_SHOWN.where(_IS_AWAITED))
_SINGLES, _AWAITED_SINGLES = Prepared(_PAGED), Prepared(_PAGED.where(_IS_AWAITED))
_COUNT_AWAITED_SINGLES = Prepared(
    select(func.count().label("total")).where(_IS_CURRENT, _IS_AWAITED, seats.c.single == true())
)
_OWN_ANSWERS = Prepared(
    select(answers.c.meeting_id, *ANSWER)
    .join_from(seats, answers, IS_OWN_ANSWER)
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
    after, scope = _read_key(cursor), {"account_id": person.id, "since": since, "to": to}
    singles = _singles(tx, _SINGLES, scope, after, limit)
    series = [_entries(row, since, to, after) for row in tx.all(_SERIES, single=False, **scope)]
    return _page(tx, person, list(islice(heapq.merge(singles, *series), limit + 1)), limit)


def list_invitations(
    tx: Transaction, person: Person, limit: int, cursor: str | None
) -> Page[schemas.Occurrence]:
    """The next occurrence of each meeting that the person has yet to answer."""
    after, scope = _read_key(cursor), _from_now_on(tx, person)
    singles = _singles(tx, _AWAITED_SINGLES, scope, after, limit)
    series = [entry for entry in _next_of_awaited_series(tx, scope) if entry.key > after]
    return _page(tx, person, sorted([*singles, *series]), limit)


def count_invitations(tx: Transaction, person: Person) -> schemas.MeetingCounts:
    scope = _from_now_on(tx, person)
    [(singles,)] = tx.all(_COUNT_AWAITED_SINGLES, **scope)
    return schemas.MeetingCounts(invitations=singles + len(_next_of_awaited_series(tx, scope)))


def _from_now_on(tx: Transaction, person: Person) -> Scope:
    return {"account_id": person.id, "since": tx.now, "to": LATEST + 1}


def _next_of_awaited_series(tx: Transaction, scope: Scope) -> list[_Entry]:
    upcoming: list[_Entry] = []
    for row in tx.all(_AWAITED_SERIES, single=False, **scope):
        entries = _entries(row, scope["since"], scope["to"], _read_key(None))
        upcoming += islice((entry for entry in entries if not entry.occurrence.cancelled), 1)
    return upcoming


def _singles(
    tx: Transaction, query: Prepared, scope: Scope, after: Key, limit: int
) -> Iterator[_Entry]:
    page = {"start": after[0], "meeting": after[1], "most": limit + 1}
    return map(_single, tx.all(query, single=True, **scope, **page))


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
