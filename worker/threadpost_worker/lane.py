"""One lane's sender. Each lane runs by itself, so a slow or dead peer delays no other (3)."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

import structlog

from threadpost.core.clock import MINUTE, SECOND
from threadpost.core.database import Database
from threadpost.outbox import leases
from threadpost.outbox.intervene import DROPPED_LANE
from threadpost.outbox.jobs import Job, lane_topic
from threadpost.outbox.outcomes import DONE, Outcome, Report, Verdict
from threadpost.peers.parcels import Parcel
from threadpost.protocol.envelope import MAX_BATCH
from threadpost_worker.courier import Courier
from threadpost_worker.job_kind import JobKinds
from threadpost_worker.set_aside import internal_error, set_aside_faulty
from threadpost_worker.turns import Turn, take_turn

log = structlog.get_logger()

_SHORTEST_REST = 10
_LONGEST_REST = MINUTE
_SECONDS_AFTER_A_FAULT = 1
_SECONDS_BETWEEN_BATCHES = 0.04
_RENEWAL_SECONDS = leases.LEASE / SECOND / 3


class Lane:
    def __init__(self, name: str, db: Database, kinds: JobKinds, courier: Courier) -> None:
        self.name = name
        self.woken = asyncio.Event()
        self._db = db
        self._kinds = kinds
        self._courier = courier
        self._turn = Turn()

    async def run(self) -> None:
        """Returns when the lane has been empty for a while."""
        reports: list[Report] = []
        task = asyncio.current_task()
        # On Python 3.11 a library's `wait_for` can swallow the cancellation that stops the worker.
        while task and not task.cancelling():
            try:
                turn = await self._next_turn(reports)
            except Exception:
                log.exception("turn_failed", lane=self.name)
                reports = await self._recover(reports)
                self.woken.set()
                continue
            if turn is None:
                return
            self._turn = turn
            reports = await self._attempt(turn) if turn.lease else []

    async def _next_turn(self, reports: list[Report]) -> Turn | None:
        """With nothing to do, it rests. The commit that brings a job may then lease it too."""
        take = partial(take_turn, kinds=self._kinds, lane=self.name, last=self._turn)
        if not (reports or self.woken.is_set()):
            now, chance = self._db.clock.now(), self._turn.next_chance
            until = now + _LONGEST_REST if chance is None else max(chance, now + _SHORTEST_REST)
            with self._db.riding(lane_topic(self.name), partial(take, reports=())) as ride:
                await self._db.clock.wait(self.woken, until)
            if not ride.cancelled():
                return await ride
            if chance is None and not self.woken.is_set():
                return None
        self.woken.clear()
        return await self._db.write(take, reports=reports)

    async def let_go(self) -> None:
        """After a stop, so that the next worker need not wait for the lease to lapse."""
        if job_ids := [job.id for job in self._turn.jobs]:
            await self._db.write(leases.release, self.name, job_ids, self._turn.lease)

    async def _recover(self, reports: list[Report]) -> list[Report]:
        """Gives the reports that are still to be concluded: all, if the database is at fault."""
        await asyncio.sleep(_SECONDS_AFTER_A_FAULT)
        try:
            await self._db.write(
                set_aside_faulty, self._kinds, self.name, self._turn.lease, reports
            )
        except Exception:
            log.exception("recovery_failed", lane=self.name)
            return reports
        return []

    async def _attempt(self, turn: Turn) -> list[Report]:
        renewal = asyncio.create_task(self._keep_lease(turn))
        try:
            reports = await self._carry(turn.parcels) if turn.parcels else []
            return reports + await self._run_errands(turn)
        except Exception as error:
            log.exception("attempt_failed", lane=self.name)
            return [Report(job, internal_error(error)) for job in turn.jobs]
        finally:
            renewal.cancel()

    async def _carry(self, parcels: Sequence[Parcel]) -> list[Report]:
        """A request costs both sides as much as a dozen envelopes do, so a busy lane paces itself.

        A lone envelope is followed at once, and so is a full batch.
        """
        started = time.monotonic()
        reports = await self._courier.carry(self.name, parcels)
        if 1 < len(parcels) < MAX_BATCH:
            await asyncio.sleep(started + _SECONDS_BETWEEN_BATCHES - time.monotonic())
        return reports

    async def _run_errands(self, turn: Turn) -> list[Report]:
        reports: list[Report] = []
        for job in turn.errands:
            is_down = reports and reports[-1].outcome.stops_lane
            reports.append(
                Report(job, reports[-1].outcome if is_down else await self._perform(job))
            )
        return reports

    async def _perform(self, job: Job) -> Outcome:
        if self.name == DROPPED_LANE:
            return Outcome(Verdict.FAILED, "dropped")
        perform = self._kinds[job.kind].perform
        try:
            return await perform(job) if perform else DONE
        except Exception as error:
            log.exception("job_failed", kind=job.kind, job=job.id)
            return internal_error(error)

    async def _keep_lease(self, turn: Turn) -> None:
        while True:
            await asyncio.sleep(_RENEWAL_SECONDS)
            try:
                await self._db.write(leases.renew, [job.id for job in turn.jobs], turn.lease)
            except Exception:
                log.exception("renewal_failed", lane=self.name)
