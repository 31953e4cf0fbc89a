"""The dates of `before:` and `after:`."""

import re
from datetime import datetime

from threadpost.core.clock import from_datetime

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|^\d{8}$")
_YEAR_FIRST = re.compile(r"\d{4}")
_LONGEST = 40
_FIRST_OF_JANUARY = datetime(2000, 1, 1)


def read_date(text: str) -> int | None:
    """The moment at which it starts, in UTC unless it has an offset. 01/02/2027 is no date."""
    from dateutil.parser import parse

    if len(text) > _LONGEST or not _YEAR.search(text):
        return None
    try:
        readings = {
            from_datetime(parse(text, default=_FIRST_OF_JANUARY, dayfirst=order, tzinfos=_offset))
            for order in ([False] if _YEAR_FIRST.match(text) else [False, True])
        }
    except (ValueError, ArithmeticError):
        return None
    return readings.pop() if len(readings) == 1 else None


def _offset(zone: str | None, seconds: int | None) -> int:
    if zone and seconds is None:
        raise ValueError(f"{zone} may be any of several zones")
    return seconds or 0
