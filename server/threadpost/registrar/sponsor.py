"""The sponsor's question: where the External recipients of a held delivery get their mail (8.2)."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError
from sqlalchemy import select

from threadpost.core.addresses import is_daemon
from threadpost.core.clock import MINUTE, SECOND
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Outcome, Verdict
from threadpost.peers.client import Unreachable
from threadpost.peers.directory import Directory, NotAllowed, NotFederated
from threadpost.peers.judge import judge
from threadpost.peers.pins import find_peer
from threadpost.protocol.answers import refused
from threadpost.protocol.order import Key
from threadpost.protocol.registrar import RESOLVE_PATH, Canonical
from threadpost.protocol.roster import Roster
from threadpost.registrar.calls import call
from threadpost.registrar.resolve import resolve
from threadpost.threads.conversation import ROSTER
from threadpost.threads.tables import threads

Finding = Canonical | Outcome

_PATIENCE_WITH_THE_DEFAULT = 30 * SECOND
_OUTAGE_MEMORY = 10 * MINUTE
_AT_ONCE = 8
_MOST_REMEMBERED = 1000
NOT_FEDERATED = Outcome(Verdict.FAILED, "not_federated")
_NOT_OURS = Outcome(Verdict.RETRY, "awaiting_sponsor", "The Domain that added them has yet to act.")
_VERDICTS = {
    "opted_out": Verdict.FAILED,
    "not_external": Verdict.RETRY,
    "rate_limited": Verdict.RETRY,
}
"""The refusals that concern an address. Any other is the Registrar's own trouble."""


class Sponsor:
    def __init__(self, db: Database, directory: Directory) -> None:
        self._db = db
        self._directory = directory
        self._turns = asyncio.Semaphore(_AT_ONCE)
        self._found: dict[tuple[str, Key | None], Canonical] = {}
        """By address and the message that added it, so that a long history asks only once."""
        self._outage: tuple[int, int] | None = None
        """When the Default Registrar first failed, and last."""

    async def find(self, job: Job) -> Outcome:
        """Done once anything is settled: its answer has the `findings` that are."""
        if await self._has_a_domain(job):
            return Outcome(Verdict.DONE, answer={"federated": True})
        roster = await self._db.read(_read_roster, job.payload["thread"])
        members = [one for one in job.payload["recipients"] if roster.state_of(one) == "member"]
        found = await asyncio.gather(*(self._find_one(job, roster, one) for one in members))
        waits = [one for one in found if isinstance(one, Outcome) and not one.is_final]
        if len(waits) == len(job.payload["recipients"]):
            return waits[0]
        settled = {one: it for one, it in zip(members, found, strict=True) if it not in waits}
        return Outcome(Verdict.DONE, answer={"findings": settled})

    async def _has_a_domain(self, job: Job) -> bool:
        """While a job waits, the name may turn out to run a Domain after all."""
        with suppress(NotAllowed, NotFederated, Unreachable):
            return bool(job.failures and await self._directory.describe(str(job.peer)))
        return False

    async def _find_one(self, job: Job, roster: Roster, address: str) -> Finding:
        if roster.entries[address].exists:  # its Domain is gone, and no refusal would count
            return NOT_FEDERATED
        if not await self._db.read(_is_ours_to_ask, roster.entries[address].sponsors):
            return _NOT_OURS
        if known := self._found.get(key := (address, roster.entries[address].added)):
            return known
        async with self._turns:
            finding = await self._ask(address, str(job.address))
        if isinstance(finding, Canonical):
            self._found = {} if len(self._found) >= _MOST_REMEMBERED else self._found
            self._found[key] = finding
        elif finding.error == "not_external":
            with suppress(NotFederated, Unreachable):
                await self._directory.refresh(str(job.peer))
        return finding

    async def _ask(self, address: str, author: str) -> Finding:
        settings = self._db.settings
        if settings.registrar:
            return await self._ask_ourselves(address, author)
        if settings.default_registrar is None:
            return NOT_FEDERATED
        finding = await self._ask_registrar(settings.default_registrar, address)
        if not self._note_default(is_down=_is_down(finding)):
            return finding
        for fallback in settings.fallback_registrars:
            if not _is_down(other := await self._ask_registrar(fallback, address)):
                return other
        return finding

    def _note_default(self, *, is_down: bool) -> bool:
        """Whether it is time to turn to a fallback."""
        now = self._db.clock.now()
        since, last = self._outage or (now, now)
        since = since if now - last < _OUTAGE_MEMORY else now
        self._outage = (since, now) if is_down else None
        return is_down and now - since >= _PATIENCE_WITH_THE_DEFAULT

    async def _ask_ourselves(self, address: str, author: str) -> Finding:
        try:
            return await resolve(self._db, self._directory, address, author)
        except Problem as problem:
            return _read_refusal(self._db.settings.domain, judge(*refused(problem)))

    async def _ask_registrar(self, registrar: str, address: str) -> Finding:
        outcome = await call(self._directory, registrar, RESOLVE_PATH, {"address": address})
        with suppress(ValidationError):
            where = Canonical.model_validate(outcome.answer.get("body"))
            if where.canonical != address and not is_daemon(where.canonical):
                return where
        return _read_refusal(registrar, outcome)


def _read_roster(tx: Transaction, thread: int) -> Roster:
    return ROSTER.read(tx.scalar(select(threads.c.roster).where(threads.c.id == thread)))


def _is_ours_to_ask(tx: Transaction, sponsors: list[str]) -> bool:
    """Also when no sponsor will ever send the notice that we would wait for."""
    pins = (find_peer(tx, sponsor).pinned for sponsor in sponsors)
    return tx.settings.domain in sponsors or (
        bool(sponsors) and all(pin and not pin.offers("roster") for pin in pins)
    )


def _read_refusal(registrar: str, outcome: Outcome) -> Outcome:
    """A steady pace, and no back-off, keeps the turn to a fallback on time."""
    if outcome.error in _VERDICTS:
        return replace(outcome, verdict=_VERDICTS[outcome.error])
    detail = f"{registrar}: {outcome.detail or outcome.error or 'its answer is unreadable'}"
    return Outcome(Verdict.SLOW_DOWN, "registrar_unreachable", detail, outcome.status, 5)


def _is_down(finding: Finding) -> bool:
    return isinstance(finding, Outcome) and finding.stops_lane
