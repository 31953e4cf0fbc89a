"""Being a long-running process: signals and the event loop."""

import asyncio
import ctypes
import gc
import platform
import signal
import sys

import structlog
import uvloop
from sse_starlette.sse import AppStatus

from threadpost.core.database import Database
from threadpost.core.settings import MIB
from threadpost.peers.succession import enrol_key
from threadpost_cli.logs import configure_logs
from threadpost_cli.running import Listeners, run_domain

log = structlog.get_logger()

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from malloc.h


def run_process(db: Database, listeners: Listeners | None, *, with_worker: bool) -> None:
    with db.transaction() as tx:
        enrol_key(tx)
    configure_logs(db.settings.log_level)
    sys.setswitchinterval(0.001)  # how long a busy thread can keep the event loop waiting
    _give_back_large_buffers()
    uvloop.run(_run_until_signalled(db, listeners, with_worker))
    log.info("stopped")


def _give_back_large_buffers() -> None:
    """Left alone, glibc keeps freed buffers of up to 32 MiB, in a heap for each thread."""
    if platform.libc_ver()[0] == "glibc":
        tune = ctypes.CDLL(None).mallopt
        tune(_M_MMAP_THRESHOLD, MIB)  # any less, and each piece of a large file costs page faults
        tune(_M_TRIM_THRESHOLD, 2 * MIB)
        tune(_M_ARENA_MAX, 1)


def _keep_collections_short() -> None:
    """Each one pauses every request. What starting up made will never be garbage."""
    gc.freeze()
    gc.set_threshold(4000, 4)


async def _run_until_signalled(
    db: Database, listeners: Listeners | None, with_worker: bool
) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def on_signal() -> None:
        AppStatus.should_exit = True  # ends the event streams
        stop.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, on_signal)
    loop.call_later(1, _keep_collections_short)
    await run_domain(db, listeners, stop, with_worker=with_worker)
