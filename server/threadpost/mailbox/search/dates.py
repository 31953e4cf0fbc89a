"""The dates of `before:` and `after:`."""

import re
import warnings
from datetime import UTC, datetime

from threadpost.core.clock import from_datetime

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)|^\d{8}$")
_YEAR_FIRST = re.compile(r"\d{4}")
_LONGEST = 40
_FIRST_OF_THE_YEAR = datetime(2000, 1, 1, tzinfo=UTC)


def read_date(text: str) -> int | None:
    """The moment at which it starts, in UTC unless it has an offset. 01/02/2027 is no date."""
    from dateutil import parser

    if len(text) > _LONGEST or not _YEAR.search(text):
        return None
    orders = [False] if _YEAR_FIRST.match(text) else [False, True]
    try:
        with warnings.catch_warnings(action="ignore"):
            readings = {
                from_datetime(parser.parse(text, default=_FIRST_OF_THE_YEAR, dayfirst=day_first))
                for day_first in orders
            }
    except (ValueError, ArithmeticError):
        return None
    return readings.pop() if len(readings) == 1 else None
