"""Once parsed, `[],[],…` takes twenty times its size. So values are counted before parsing."""

import re
from itertools import islice

_TOKEN = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[{,]')


def is_too_wide(body: bytes, most: int) -> bool:
    """Whether it has more strings, commas and opening brackets. Counting bytes clears most."""
    if len(body) <= most or sum(map(body.count, b"[{,")) <= most // 3:
        return False
    is_utf8 = b"\0" not in body  # in UTF-16, which Python also reads, a quote may be half a letter
    return not is_utf8 or any(islice(_TOKEN.finditer(body), most, None))
