"""Between instants and the clocks of a time zone (15.6)."""

from datetime import UTC, date, datetime, time
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from threadpost.core.clock import HOUR, from_datetime, to_datetime

# Far enough inside what `datetime` holds that no zone or duration can overflow it.
EARLIEST = from_datetime(datetime(1900, 1, 1, tzinfo=UTC))
LATEST = from_datetime(datetime(3000, 1, 1, tzinfo=UTC))


@cache
def zone_names() -> dict[str, str]:
    """IANA's names by their lower case. The machine's own list has others, such as `localtime`."""
    return {name.lower(): name for name in files("tzdata").joinpath("zones").read_text().split()}


def check_era(moment: int) -> int:
    if not EARLIEST <= moment <= LATEST:
        raise ValueError("is not between the years 1900 and 3000")
    return moment


def local(moment: int, zone: str) -> datetime:
    return to_datetime(moment).astimezone(ZoneInfo(zone))


def instant(day: date, clock: time, zone: str) -> int:
    """With no `fold`, a time in a gap moves forward, and one that happens twice is the first."""
    return from_datetime(datetime.combine(day, clock, ZoneInfo(zone)))


def midnight(day: date, zone: str) -> int:
    return instant(day, time(), zone)


def nearest_day(moment: int, zone: str) -> date:
    """Of a moment that was midnight under the rules that the zone had when it was written."""
    return local(moment + 12 * HOUR, zone).date()


def is_midnight(moment: int, zone: str) -> bool:
    return midnight(local(moment, zone).date(), zone) == moment
