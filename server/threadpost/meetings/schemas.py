from typing import Annotated

from pydantic import Field, StrictBool

from threadpost.core.addresses import TypedAddress
from threadpost.core.api import RequestBody, ResponseBody, Timestamp
from threadpost.core.text import text_up_to
from threadpost.files.schemas import Attachment
from threadpost.meetings.times import Moment, When, Zone
from threadpost.protocol.envelope import MAX_MEMBERS
from threadpost.protocol.meeting import (
    MAX_DATES,
    MAX_TITLE_BYTES,
    Choice,
    Count,
    Frequency,
    MonthDays,
    Status,
    Weekday,
    Weekdays,
)
from threadpost.threads.schemas import Body, FileIds, Html, Sender

Title = Annotated[str, text_up_to(MAX_TITLE_BYTES)]
Invitees = Annotated[list[TypedAddress], Field(max_length=MAX_MEMBERS)]


class NewRepeat(RequestBody):
    frequency: Frequency
    interval: Count = 1
    count: Count | None = None
    until: When | None = None
    """The last start, or the last day. Not with `count`."""
    weekdays: Weekdays = []
    """For daily and weekly."""
    month_days: MonthDays = []
    """For monthly. -1 is the last day of the month."""
    extra: list[When] = Field(default=[], max_length=MAX_DATES)
    """Starts besides those of the rule."""


class OccurrencePatch(RequestBody):
    """What is left out stays as it is, and null goes back to what the series says."""

    status: Status | None = None
    start: When | None = None
    end: When | None = None
    title: Title | None = None
    description: Body | None = None
    description_html: Html | None = None


class NewOverride(OccurrencePatch):
    occurrence: When
    """The start that it has without this."""


Overrides = Annotated[list[NewOverride], Field(max_length=MAX_DATES)]


class NewMeeting(RequestBody):
    title: Title
    start: When
    """A time without an offset, or a date, is read in `time_zone`."""
    end: When
    """For an all-day meeting, the day after its last."""
    time_zone: Zone = "UTC"
    """Occurrences keep their time on this zone's clocks."""
    all_day: StrictBool = False
    attendees: Invitees = []
    """The organizer is always one."""
    description: Body = ""
    description_html: Html | None = None
    repeat: NewRepeat | None = None
    overrides: Overrides = []
    attachments: FileIds = []


class MeetingPatch(RequestBody):
    """What is left out stays as it is. Null clears `repeat` and `description_html`."""

    revision: int | None = None
    """The revision that this changes. If there is a later one, the answer is `409`."""
    status: Status | None = None
    title: Title | None = None
    start: When | None = None
    """Given alone, it moves the meeting and keeps its length."""
    end: When | None = None
    time_zone: Zone | None = None
    all_day: StrictBool | None = None
    attendees: Invitees | None = None
    description: Body | None = None
    description_html: Html | None = None
    repeat: NewRepeat | None = None
    overrides: Overrides | None = None
    attachments: FileIds | None = None


class NewAnswer(RequestBody):
    answer: Choice
    occurrence: Moment | None = None
    """Without it, the answer covers every occurrence."""


class Repeat(ResponseBody):
    frequency: Frequency
    interval: int
    count: int | None
    until: Timestamp | None
    weekdays: list[Weekday]
    month_days: list[int]
    extra: list[Timestamp]


class Override(ResponseBody):
    occurrence: Timestamp
    status: Status | None
    start: Timestamp | None
    end: Timestamp | None
    title: str | None
    description: str | None
    description_html: str | None


class Attendee(ResponseBody):
    address: str
    name: str
    """Empty unless they organize the meeting, or are on this Domain."""
    answer: Choice | None
    answered_at: Timestamp | None
    outdated: bool
    """The time has changed since they answered."""


class _Outline(ResponseBody):
    title: str
    status: Status
    start: Timestamp
    end: Timestamp
    time_zone: str
    all_day: bool
    organizer: Sender


class Occurrence(_Outline):
    meeting_id: str
    occurrence: Timestamp
    """Its original start, which names it even after it has moved."""
    repeats: bool
    is_organizer: bool
    answer: Choice | None
    """The caller's."""


class _Content(_Outline):
    revision: int
    description: str
    description_html: str | None
    """Sanitized. It loads nothing from elsewhere."""
    repeat: Repeat | None
    overrides: list[Override]
    attachments: list[Attachment]


class Revision(_Content):
    attendees: list[str]
    removed: list[str]
    received_at: Timestamp


class Meeting(_Content):
    id: str
    """The same on every Domain."""
    occurrence: Timestamp | None
    """The one asked for. The title, times, status, description and answers are then its own."""
    attendees: list[Attendee]
    is_organizer: bool
    answer: Choice | None
    """The caller's."""
    removed: bool
    """The caller is no longer invited, and sees the meeting as it last was, cancelled."""
    hidden: bool


class MeetingCounts(ResponseBody):
    invitations: int
    """The meetings that await an answer."""


class CalendarFeed(ResponseBody):
    created_at: Timestamp | None
    """Null when there is no feed."""


class IssuedCalendarFeed(CalendarFeed):
    url: str
    """Shown only this once. Whoever has it can read the calendar."""
