"""A person's calendar for other apps: the private feed, and one meeting as a file."""

import secrets
from collections.abc import Iterator

from sqlalchemy import select

from threadpost.accounts.audit import audit
from threadpost.accounts.people import Person
from threadpost.accounts.sessions import Session, hash_token
from threadpost.accounts.set_password import lock_signed_in
from threadpost.accounts.tables import accounts
from threadpost.core.clock import rfc3339
from threadpost.core.errors import not_found
from threadpost.core.transaction import Transaction
from threadpost.meetings.gate import SEEN, Seat, find_seat
from threadpost.meetings.records import Held, Meeting, find_answers
from threadpost.meetings.schemas import CalendarFeed, IssuedCalendarFeed
from threadpost.meetings.tables import answers, calendar_feeds, meetings, revisions, seats
from threadpost.protocol.meeting_answers import Answers


def show_feed(tx: Transaction, person: Person) -> CalendarFeed:
    own = calendar_feeds.c.account_id == person.id
    created_at = tx.scalar(select(calendar_feeds.c.created_at).where(own))
    return CalendarFeed(created_at=None if created_at is None else rfc3339(created_at))


def issue_feed(tx: Transaction, session: Session, ip: str | None) -> IssuedCalendarFeed:
    """It takes the place of any earlier one. Only the token's hash is stored."""
    lock_signed_in(tx, session)
    revoke_feed(tx, session.person, ip)
    token, account_id = secrets.token_urlsafe(32), session.person.id
    row = {"account_id": account_id, "token_hash": hash_token(token), "created_at": tx.now}
    tx.insert(calendar_feeds, [row])
    audit(tx, account_id, "token.created", ip)
    url = f"{tx.settings.base_url}/api/v1/meetings/feed.ics?token={token}"
    return IssuedCalendarFeed(created_at=rfc3339(tx.now), url=url)


def revoke_feed(tx: Transaction, person: Person, ip: str | None) -> None:
    if tx.execute(calendar_feeds.delete().where(calendar_feeds.c.account_id == person.id)).rowcount:
        audit(tx, person.id, "token.revoked", ip)


def export_feed(tx: Transaction, token: str) -> bytes:
    owner = tx.first(
        select(accounts.c.id, accounts.c.address)
        .join_from(calendar_feeds, accounts)
        .where(calendar_feeds.c.token_hash == hash_token(token), accounts.c.state == "active")
    )
    if owner is None:
        raise not_found("calendar")
    from threadpost.meetings.ical import write_calendar

    return write_calendar(owner.address, (_answered(tx, one) for one in _seats(tx, owner.id)))


def export_meeting(tx: Transaction, person: Person, meeting_id: str) -> bytes:
    from threadpost.meetings.ical import write_calendar

    return write_calendar(None, [_answered(tx, find_seat(tx, person, meeting_id))])


def _seats(tx: Transaction, account_id: int) -> Iterator[Seat]:
    columns = (meetings.c.federation_id, meetings.c.organizer, meetings.c.latest, seats.c.address)
    shown = select(revisions, *columns).select_from(SEEN).order_by(seats.c.meeting_id)
    for row in tx.execute(shown.where(seats.c.account_id == account_id, ~seats.c.hidden)):
        meeting = Meeting(row.meeting_id, row.federation_id, row.organizer, row.latest)
        yield Seat(meeting, row.address, False, Held.of(row))


def _answered(tx: Transaction, seat: Seat) -> tuple[Seat, Answers]:
    number = seat.held.revision.revision
    return seat, find_answers(tx, seat.meeting.id, answers.c.revision <= number)
