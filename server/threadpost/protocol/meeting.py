"""The envelopes of meetings (15.2, 15.5, 15.6), and the rules that a revision must keep."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, PlainSerializer, ValidationInfo, model_validator

from threadpost.core.addresses import Address, domain_of
from threadpost.core.clock import rfc3339
from threadpost.core.errors import Problem
from threadpost.core.problems import name_field
from threadpost.core.text import check_size, clip, storable
from threadpost.protocol.answers import STATUSES
from threadpost.protocol.envelope import (
    MAX_BODY_BYTES,
    MAX_HTML_BYTES,
    MAX_MEMBER_DOMAINS,
    MAX_MEMBERS,
    MAX_NAME_BYTES,
    Envelope,
)
from threadpost.protocol.meeting_time import check_era, is_midnight, zone_names
from threadpost.protocol.wire import Wire, WireId, WireTime

MEETING_VERSION = "0.3"
MAX_TITLE_BYTES = 255
MAX_DATES = 1000
"""Of `count`, `interval`, `extra` and `overrides` alike."""
MAX_REVISION = 2**31 - 1

Status = Literal["confirmed", "cancelled"]
Choice = Literal["yes", "no", "maybe"]
Frequency = Literal["daily", "weekly", "monthly", "yearly"]
Weekday = Literal["mo", "tu", "we", "th", "fr", "sa", "su"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

Count = Annotated[int, Field(ge=1, le=MAX_DATES)]
Weekdays = Annotated[list[Weekday], Field(max_length=7)]
MonthDays = Annotated[list[Annotated[int, Field(ge=-31, le=31)]], Field(max_length=62)]
RevisionNumber = Annotated[int, Field(ge=1, le=MAX_REVISION)]

AS_STORED = object()
"""The context in which to read a revision that was accepted: its zone's rules may have changed."""


def _text(max_bytes: int) -> AfterValidator:
    """Making text storable can lengthen it, and what is stored must still read as a revision."""
    return AfterValidator(lambda text: clip(storable(check_size(text, max_bytes)), max_bytes))


_Time = Annotated[WireTime, PlainSerializer(rfc3339)]
_Instant = Annotated[WireTime, AfterValidator(check_era), PlainSerializer(rfc3339)]
_Title = Annotated[str, _text(MAX_TITLE_BYTES)]
_Text = Annotated[str, _text(MAX_BODY_BYTES)]
_Html = Annotated[str, _text(MAX_HTML_BYTES)]


def _fault(field: str, reason: str, code: str = "schema_violation") -> Problem:
    """A refusal that names its field, so that the JSON API can pass it on to an organizer."""
    return Problem(STATUSES[code], code, f"{field}: {reason}", field=field)


class _Closed(Wire):
    """Ignoring an unknown field here would give wrong dates (15.6)."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, given: Any) -> Any:
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                field = name_field([cls.__name__.lower(), name])
                raise _fault(field, "is not known here", "unsupported_repeat")
        return given


class Repeat(_Closed):
    frequency: str
    interval: Count = 1
    count: Count | None = None
    until: _Time | None = None
    weekdays: Weekdays = []
    month_days: MonthDays = []
    extra: list[_Instant] = Field(default=[], max_length=MAX_DATES)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.frequency not in get_args(Frequency):
            raise _fault("repeat.frequency", "is not known here", "unsupported_repeat")
        if self.weekdays and self.frequency not in ("daily", "weekly"):
            raise _fault("repeat.weekdays", "are for daily and weekly", "unsupported_repeat")
        if self.month_days and self.frequency != "monthly":
            raise _fault("repeat.month_days", "are for monthly", "unsupported_repeat")
        if 0 in self.month_days:
            raise _fault("repeat.month_days", "are 1 to 31, or -1 to -31")
        if self.count is not None and self.until is not None:
            raise _fault("repeat.until", "cannot be given with count")
        return self


class Override(_Closed):
    occurrence: _Instant
    status: Status | None = None
    start: _Instant | None = None
    end: _Instant | None = None
    title: _Title | None = None
    description: _Text | None = None
    description_html: _Html | None = None


class Organizer(Wire):
    email: Address
    name: Annotated[str, _text(MAX_NAME_BYTES)] | None = None


class Revision(Wire):
    federation_id: WireId
    revision: RevisionNumber
    status: Status
    organizer: Organizer
    attendees: list[Address] = Field(min_length=1, max_length=MAX_MEMBERS)
    removed: list[Address] = Field(default=[], max_length=MAX_MEMBERS)
    title: _Title
    description: _Text
    description_html: _Html | None = None
    start: _Instant
    end: _Instant
    time_zone: str
    all_day: bool = False
    repeat: Repeat | None = None
    overrides: list[Override] = Field(default=[], max_length=MAX_DATES)

    @model_validator(mode="after")
    def _check(self, info: ValidationInfo) -> Self:
        if info.context is AS_STORED:
            return self
        if zone_names().get(self.time_zone.lower()) != self.time_zone:
            raise _fault("time_zone", "is no IANA zone like Europe/Berlin", "unknown_time_zone")
        self._check_people()
        self._check_times()
        return self

    def _check_people(self) -> None:
        if self.organizer.email not in self.attendees:
            raise _fault("attendees", "must include the organizer")
        if not set(self.attendees).isdisjoint(self.removed):
            raise _fault("removed", "must not be among the attendees")
        if len(set(map(domain_of, self.attendees))) > MAX_MEMBER_DOMAINS:
            raise _fault("attendees", f"span more than {MAX_MEMBER_DOMAINS} DNS names")

    def _check_times(self) -> None:
        if self.end <= self.start:
            raise _fault("end", "must be later than start")
        if len({one.occurrence for one in self.overrides}) < len(self.overrides):
            raise _fault("overrides", "name an occurrence twice")
        for one in self.overrides:
            start = one.occurrence if one.start is None else one.start
            if one.end is not None and one.end <= start:
                raise _fault("overrides.end", "must be later than that occurrence's start")
        for field, moment in self._boundaries() if self.all_day else ():
            if moment is not None and not is_midnight(moment, self.time_zone):
                raise _fault(field, f"must be midnight in {self.time_zone}, as it is all day")

    def _boundaries(self) -> Iterator[tuple[str, int | None]]:
        yield from (("start", self.start), ("end", self.end))
        yield from (("repeat.extra", one) for one in (self.repeat.extra if self.repeat else ()))
        for one in self.overrides:
            yield from (("overrides.start", one.start), ("overrides.end", one.end))

    def document(self) -> dict[str, Any]:
        """As it goes on the wire."""
        return self.model_dump(exclude_defaults=True)


class MeetingEnvelope(Envelope):
    meeting: Revision

    @model_validator(mode="after")
    def _check_recipients(self) -> Self:
        if not set(self.recipients) <= {*self.meeting.attendees, *self.meeting.removed}:
            raise ValueError("recipients must be attendees, or removed")
        return self

    @property
    def author(self) -> str:
        return self.meeting.organizer.email

    @property
    def html(self) -> tuple[str | None, ...]:
        overrides = self.meeting.overrides
        return (self.meeting.description_html, *(one.description_html for one in overrides))


class MeetingReference(Wire):
    federation_id: WireId
    organizer: Organizer


class Rsvp(Wire):
    attendee_email: Address
    answer: Choice
    revision: RevisionNumber
    answered_at: _Time
    occurrence: _Instant | None = None


class RsvpEnvelope(Envelope):
    meeting: MeetingReference
    rsvp: Rsvp

    @model_validator(mode="after")
    def _check_attendee(self) -> Self:
        if domain_of(self.author) != self.origin_domain:
            raise ValueError("rsvp.attendee_email must be on the Origin")
        if self.author == self.meeting.organizer.email:
            raise ValueError("rsvp.attendee_email must not be the organizer")
        return self

    @property
    def author(self) -> str:
        return self.rsvp.attendee_email
