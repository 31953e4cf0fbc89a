"""Being a long-running process: logs, signals and the event loop."""

import asyncio
import gc
import logging
import signal
import sys

import structlog
import uvloop
from sse_starlette.sse import AppStatus

from threadpost.core.database import Database
from threadpost_cli.running import Listeners, run_domain

log = structlog.get_logger()


def run_process(db: Database, listeners: Listeners | None, *, with_worker: bool) -> None:
    _configure_logs(db.settings.log_level)
    urls = {"url": listeners.public.url, "admin_url": listeners.admin.url} if listeners else {}
    log.info("started", domain=db.settings.domain, worker=with_worker, **urls)
    uvloop.run(_run_until_signalled(db, listeners, with_worker))
    log.info("stopped")


async def _run_until_signalled(
    db: Database, listeners: Listeners | None, with_worker: bool
) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def on_signal() -> None:
        AppStatus.should_exit = True  # ends the event streams
        stop.set()

    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, on_signal)
    # What starting up made will never be garbage, and scanning it would pause every request.
    loop.call_later(1, gc.freeze)
    await run_domain(db, listeners, stop, with_worker=with_worker)


def _configure_logs(level: str) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
