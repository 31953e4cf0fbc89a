"""The one clock. Every time in the code and the database is milliseconds since 1970, in UTC."""

import asyncio
import contextlib
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_OFFSET_CHECK_SECONDS = 0.1


def real_now() -> int:
    """For leases, which must not lapse because a test stack jumped ahead."""
    return time.time_ns() // 1_000_000


def to_datetime(moment: int) -> datetime:
    return _EPOCH + moment * _MILLISECOND


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def rfc3339(moment: int) -> str:
    return to_datetime(moment).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Clock:
    """Real time, plus the seconds in a file when a test stack names one."""

    def __init__(self, offset_file: Path | None = None) -> None:
        self._offset_file = offset_file

    def now(self) -> int:
        if self._offset_file is None:
            return real_now()
        try:
            return real_now() + round(float(self._offset_file.read_bytes() or 0) * SECOND)
        except FileNotFoundError:
            return real_now()

    async def wait(self, event: asyncio.Event, until: int) -> None:
        """Return when the event is set or the clock reads `until`, even if the offset moves."""
        while not event.is_set() and (seconds := (until - self.now()) / SECOND) > 0:
            if self._offset_file is not None:
                seconds = min(seconds, _OFFSET_CHECK_SECONDS)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await event.wait()
