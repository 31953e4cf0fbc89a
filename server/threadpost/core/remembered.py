"""Answers that every request needs, kept for a moment."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Any, TypeVar

from threadpost.core.clock import SECOND, Clock

Result = TypeVar("Result")

FORGET = "forget"
"""The topic to wake when such an answer may have changed."""

_LONGEST = SECOND  # in case that wake-up is lost


class Remembered:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._answers: dict[Hashable, Any] = {}
        self._until = 0

    def forget(self, _topic: str = FORGET) -> None:
        # A new dictionary, so that a query which is under way puts its answer in the old one.
        self._answers, self._until = {}, self._clock.now() + _LONGEST

    async def get(self, key: Hashable, ask: Callable[[], Awaitable[Result]]) -> Result:
        """None is never remembered."""
        if not 0 < self._until - self._clock.now() <= _LONGEST:
            self.forget()
        answers = self._answers
        answer: Result = answers[key] if key in answers else await ask()
        if answer is not None:
            answers[key] = answer
        return answer
