"""Times as clients write them: an instant, or a date or time on the clocks of a meeting's zone."""

from datetime import date, datetime, timedelta
from typing import Annotated

from pydantic import AfterValidator, PlainValidator, WithJsonSchema

from threadpost.core.clock import SECOND, from_datetime, rfc3339
from threadpost.protocol.meeting_time import check_era, instant, midnight, zone_names

_LONGEST_DATE = len("2027-03-22")


def _read(text: object) -> date:
    try:
        typed = text.strip().upper() if isinstance(text, str) else ""
        when = (date if len(typed) <= _LONGEST_DATE else datetime).fromisoformat(typed)
    except ValueError:
        raise ValueError("is not a time like 2027-03-22T09:00:00Z, or a date") from None
    check_era(to_moment(when, "UTC"))
    return when


def to_moment(when: date, zone: str) -> int:
    if not isinstance(when, datetime):
        return midnight(when, zone)
    return from_datetime(when) if when.tzinfo else instant(when.date(), when.time(), zone)


def to_wire(when: date, zone: str) -> str:
    """In whole seconds, which is all that calendar apps keep."""
    return rfc3339(to_moment(when, zone) // SECOND * SECOND)


def end_to_wire(when: date, zone: str) -> str:
    """A date stands for the whole of that day."""
    if isinstance(when, datetime):
        return to_wire(when, zone)
    return rfc3339(midnight(when + timedelta(days=1), zone) - SECOND)


def _spell_zone(typed: str) -> str:
    return zone_names().get(typed.strip().lower().replace(" ", "_"), typed)


_SCHEMA = WithJsonSchema({"type": "string", "examples": ["2027-03-22T09:00:00Z"]})

When = Annotated[date, PlainValidator(_read), _SCHEMA]
"""Without an offset, it is read in the meeting's zone."""
Moment = Annotated[int, PlainValidator(lambda text: to_moment(_read(text), "UTC")), _SCHEMA]
"""Without an offset, it is read in UTC."""
Zone = Annotated[str, AfterValidator(_spell_zone)]
