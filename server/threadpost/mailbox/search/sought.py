"""What a search asks of the index."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from threadpost.mailbox.search.query import Query

_MOST_AT_ONCE = 1000


@dataclass(slots=True)
class Sought:
    reader: str
    """Their mark."""
    parts: Sequence[Query]
    """Made of phrases alone. An entry must match them all."""
    ids: range
    expected: int
    """About how many entries will fill the page."""
    is_small_mailbox: bool
    found: set[int]
    """Threads whose entries are of no more use. It grows as the search goes on."""
    among: list[int] | None = None
    """No other entry is of use."""

    def only(self, entries: list[int]) -> "Sought":
        return replace(self, ids=range(min(entries), max(entries) + 1), among=entries)

    def portions(self) -> Iterator[int]:
        """How many ids to hand over at a time."""
        size = self.expected
        while True:
            yield size
            size = min(2 * size, _MOST_AT_ONCE)
