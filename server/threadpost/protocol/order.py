"""The order of a thread (5.5)."""

from typing import NamedTuple

from threadpost.core.clock import MINUTE, SECOND
from threadpost.core.ids import new_uuid

MOST_AHEAD = 15 * MINUTE


class Key(NamedTuple):
    second: int
    federation_id: str
    domain: str

    @classmethod
    def of(cls, sent_at: int, federation_id: str, domain: str) -> "Key":
        return cls(sent_at // SECOND, federation_id, domain)

    @property
    def moment(self) -> int:
        """The time in the id, if it lies within the key's second; else that second's start."""
        in_id = int(self.federation_id[:8] + self.federation_id[9:13], 16)
        return in_id if in_id // SECOND == self.second else self.second * SECOND


def stamp(now: int, greatest: Key | None, domain: str) -> tuple[int, Key]:
    """The time and key of a new message, which follows `greatest` whatever the clocks say."""
    sent_at = now if greatest is None else max(now, greatest.moment + 1)
    key = Key.of(sent_at, new_uuid(sent_at), domain)
    if greatest is not None and key <= greatest:
        sent_at = (greatest.second + 1) * SECOND
        key = Key.of(sent_at, new_uuid(sent_at), domain)
    return sent_at, key
