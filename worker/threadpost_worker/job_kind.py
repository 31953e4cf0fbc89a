"""What the worker needs to know about a kind of job."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Outcome, Report
from threadpost.peers.parcels import Parcel


@dataclass(frozen=True, slots=True)
class JobKind:
    """With neither `pack` nor `perform`, a job is a timer, and `settle` does its work."""

    budget: int
    """How long it may keep failing."""
    pack: Callable[[Transaction, Sequence[Job]], list[Parcel]] | None = None
    """Makes envelopes for the lane's peer. Past their budget, such jobs are owed (6.4)."""
    perform: Callable[[Job], Awaitable[Outcome]] | None = None
    """Does anything else. It may run more than once."""
    settle: Callable[[Transaction, Sequence[Report]], None] | None = None
    """Runs in the transaction that ends or first delays the job, and so exactly once."""


JobKinds = Mapping[str, JobKind]
