"""One query for a whole group of actions, in place of one each."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Lookup(Generic[K, V]):
    """A cache for one transaction. `expect` fetches ahead; a key that it missed still works."""

    def __init__(self, fetch: Callable[[list[K]], Mapping[K, V]], absent: Callable[[], V]) -> None:
        self._fetch = fetch
        self._absent = absent
        self.known: dict[K, V] = {}

    def expect(self, keys: Iterable[K]) -> None:
        if missing := [key for key in set(keys) if key not in self.known]:
            found = self._fetch(missing)
            self.known |= {key: found[key] if key in found else self._absent() for key in missing}

    def __getitem__(self, key: K) -> V:
        if key not in self.known:
            self.expect([key])
        return self.known[key]
