"""When to try again (6.4)."""

import random

from threadpost.core.clock import DAY, MINUTE, SECOND

OWED_FOR = 30 * DAY

_FIRST_DELAY = SECOND
_LONGEST_DELAY = 10 * MINUTE
_LONGEST_WAIT_ON_REQUEST = DAY


def delay_after(failures: int) -> int:
    """Doubles, with jitter, so that the Domains which lost a peer do not all return at once."""
    delay = min(_FIRST_DELAY << min(failures - 1, 20), _LONGEST_DELAY)
    return round(delay * random.uniform(0.75, 1))


def wait_on_request(seconds: int | None, failures: int) -> int:
    if seconds is None:
        return delay_after(failures)
    return min(max(seconds, 1) * SECOND, _LONGEST_WAIT_ON_REQUEST)
