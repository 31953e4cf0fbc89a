"""One query for a whole group of actions, in place of one each."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_MOST_KEYS_PER_QUERY = 10_000  # SQLite takes 32,766 values in a statement


class Lookup(Generic[K, V]):
    """A cache for one transaction. `expect` fetches ahead; a key that it missed still works."""

    def __init__(self, fetch: Callable[[list[K]], Mapping[K, V]], absent: Callable[[], V]) -> None:
        self._fetch = fetch
        self._absent = absent
        self.known: dict[K, V] = {}

    def expect(self, keys: Iterable[K]) -> None:
        missing = list(set(keys) - self.known.keys())
        for start in range(0, len(missing), _MOST_KEYS_PER_QUERY):
            some = missing[start : start + _MOST_KEYS_PER_QUERY]
            found = self._fetch(some)
            self.known |= {key: found[key] if key in found else self._absent() for key in some}

    def __getitem__(self, key: K) -> V:
        if key not in self.known:
            self.expect([key])
        return self.known[key]
