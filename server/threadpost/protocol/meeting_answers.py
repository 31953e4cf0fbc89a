"""Which of a person's answers counts (15.5). The order of their arrival plays no part."""

from collections.abc import Iterable
from typing import NamedTuple

from threadpost.protocol.meeting import Choice


class Answer(NamedTuple):
    attendee: str
    occurrence: int | None
    """None covers the whole meeting."""
    answer: Choice
    revision: int
    answered_at: int

    @property
    def key(self) -> tuple[int, int, bool, str]:
        """The later is greater. The rest only settles a tie in the same way on every Domain."""
        return self.answered_at, self.revision, self.occurrence is not None, self.answer


class Answers:
    def __init__(self, given: Iterable[Answer] = ()) -> None:
        in_order = sorted(given, key=lambda one: one.key)
        self._latest = {(one.attendee, one.occurrence): one for one in in_order}

    def of(self, attendee: str, occurrence: int | None = None) -> Answer | None:
        """The latest that covers an occurrence, or with none the whole meeting."""
        covering = (self._latest.get((attendee, scope)) for scope in (None, occurrence))
        return max(filter(None, covering), key=lambda one: one.key, default=None)

    def standing(self) -> list[Answer]:
        """Those that still count for something."""
        return [one for scope, one in self._latest.items() if self.of(*scope) is one]
