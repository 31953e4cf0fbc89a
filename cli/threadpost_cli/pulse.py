"""What every running process does twice a minute."""

import asyncio

import structlog

from threadpost.admin.vitals import HEARTBEAT, HEARTBEAT_SECONDS, mark
from threadpost.core.database import Database
from threadpost.peers.succession import follow_rotations

log = structlog.get_logger()


async def keep_pulse(db: Database, *, with_worker: bool) -> None:
    """Until cancelled."""
    while True:
        try:
            await db.read(follow_rotations)
            if with_worker:
                await db.write(mark, HEARTBEAT)
        except Exception:
            log.exception("pulse_failed")
        await asyncio.sleep(HEARTBEAT_SECONDS)
