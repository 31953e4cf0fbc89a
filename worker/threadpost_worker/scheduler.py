"""Keeps a sender running for each lane that has work."""

import asyncio
from contextlib import suppress

import structlog

from threadpost.core.database import Database
from threadpost.core.wakeups import EVERYONE
from threadpost.outbox.jobs import LANES, busy_lanes
from threadpost_worker.courier import Courier
from threadpost_worker.job_kind import JobKinds
from threadpost_worker.lane import Lane

log = structlog.get_logger()

_LONGEST_SILENCE_SECONDS = 15  # notices a commit whose process died before it could wake us


class Scheduler:
    def __init__(self, db: Database, kinds: JobKinds, courier: Courier) -> None:
        self._db = db
        self._kinds = kinds
        self._courier = courier
        self._running: dict[str, tuple[Lane, asyncio.Task[None]]] = {}
        self._look_everywhere = asyncio.Event()

    async def run(self) -> None:
        """Until cancelled."""
        try:
            with self._db.wakeups.calling(self._on_wakeup, LANES):
                while True:
                    await self._wake_busy_lanes()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_LONGEST_SILENCE_SECONDS):
                            await self._look_everywhere.wait()
        finally:
            await self._stop_lanes()

    def _on_wakeup(self, topic: str) -> None:
        if topic == EVERYONE:
            self._look_everywhere.set()
        else:
            self._wake(topic.partition(":")[2])

    async def _wake_busy_lanes(self) -> None:
        self._look_everywhere.clear()
        try:
            for name in await self._db.read_at_length(busy_lanes):
                self._wake(name)
        except Exception:
            log.exception("queue_unreadable")

    def _wake(self, name: str) -> None:
        if name not in self._running:
            lane = Lane(name, self._db, self._kinds, self._courier)
            self._running[name] = lane, asyncio.create_task(self._run_lane(lane))
        self._running[name][0].woken.set()

    async def _run_lane(self, lane: Lane) -> None:
        try:
            await lane.run()
        finally:
            del self._running[lane.name]

    async def _stop_lanes(self) -> None:
        running = list(self._running.values())
        for _, task in running:
            task.cancel()
        await asyncio.gather(*(task for _, task in running), return_exceptions=True)
        await asyncio.gather(*(lane.let_go() for lane, _ in running), return_exceptions=True)
