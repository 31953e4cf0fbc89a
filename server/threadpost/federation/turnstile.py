"""What one client may cost us before a signature has shown who it is."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from threadpost.core.settings import MIB
from threadpost.protocol.answers import refusal

_PLACES = 64
_BYTES_IN_A_PLACE = 4 * MIB
_UNKNOWN_NAMES_IN_A_MINUTE = 30


class Turnstile:
    """Counts in memory, so that a refusal costs no write. Nothing is shared between clients."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._minute_ends = 0.0

    @contextmanager
    def waiting(self, client: str, size: int) -> Iterator[None]:
        """Bounds the memory and disk that unverified bodies take. Any one body fits."""
        places = min(1 + size // _BYTES_IN_A_PLACE, _PLACES)
        if self._taken[client] + places > _PLACES:
            raise refusal("server_error", "Too many requests from your address await checking.")
        self._taken[client] += places
        try:
            yield
        finally:
            self._taken[client] -= places
            if not self._taken[client]:
                del self._taken[client]

    @contextmanager
    def introducing(self, client: str, domain: str) -> Iterator[None]:
        """Each new name costs a fetch and a row. One that proves to be a Domain is not counted."""
        if (now := time.monotonic()) >= self._minute_ends:
            self._minute_ends = now + 60
            self._names.clear()
        names = self._names[client]
        if domain not in names and len(names) >= _UNKNOWN_NAMES_IN_A_MINUTE:
            raise refusal("server_error", "Too many unknown Domains were named from your address.")
        names.add(domain)
        yield
        names.discard(domain)
