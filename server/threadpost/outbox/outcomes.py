"""How an attempt at a job ended."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from threadpost.core.text import storable
from threadpost.outbox.jobs import Job


class Verdict(Enum):
    DONE = auto()
    FAILED = auto()
    """For good."""
    RETRY = auto()
    """This job alone backs off."""
    LANE_DOWN = auto()
    """The whole lane pauses, and is probed with one job at a time."""
    SLOW_DOWN = auto()
    """The whole lane waits for `retry_after`."""


@dataclass(frozen=True, slots=True)
class Outcome:
    verdict: Verdict
    error: str | None = None
    detail: str | None = None
    status: int | None = None
    retry_after: int | None = None
    """In seconds."""
    answer: dict[str, Any] = field(default_factory=dict)
    """The peer's JSON, which is not to be trusted."""

    def __post_init__(self) -> None:
        if self.detail:  # another server's words, in any encoding, and they will be stored
            detail = storable(self.detail.encode(errors="replace").decode())
            object.__setattr__(self, "detail", detail)

    @property
    def is_final(self) -> bool:
        return self.verdict in (Verdict.DONE, Verdict.FAILED)

    @property
    def stops_lane(self) -> bool:
        return self.verdict in (Verdict.LANE_DOWN, Verdict.SLOW_DOWN)


DONE = Outcome(Verdict.DONE)


class Report(NamedTuple):
    """A job's feature gets one when the job ends, and one before that if it is delayed."""

    job: Job
    outcome: Outcome
