"""One JSON object a line, on standard error, from our code and from libraries alike."""

import logging
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import TextIO, cast

import structlog
from sqlalchemy.exc import OperationalError
from structlog.typing import EventDict, Processor

from threadpost.admin.traffic import request_id


class _Unfailing:
    """The log may be on the disk that is full. Losing a line must not also fail a request."""

    def write(self, line: str) -> None:
        with suppress(OSError):
            os.write(sys.stderr.fileno(), line.encode())

    def flush(self) -> None:
        pass


def configure_logs(level: str) -> None:
    processors: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        _add_request_id,
        _describe_exception,
        structlog.processors.JSONRenderer(),
    ]
    stream = cast(TextIO, _Unfailing())
    structlog.configure(
        processors=processors,
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(stream),
    )
    handler = logging.StreamHandler(stream)
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processors=[_tame, *processors]))
    # Whatever our level: libraries put statements and requests in their chattier lines.
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)


def _tame(_logger: object, _level: str, event: EventDict) -> EventDict:
    """asyncio goes on to print a failed task's arguments."""
    first_line = str(event["event"]).partition("\n")[0]
    return {"event": first_line, "logger": event["_record"].name, "exc_info": event.get("exc_info")}


def _add_request_id(_logger: object, _level: str, event: EventDict) -> EventDict:
    if own_id := request_id.get():
        event["request_id"] = own_id
    return event


def _describe_exception(_logger: object, _level: str, event: EventDict) -> EventDict:
    """An exception's message may quote someone's mail, so only its type and place are logged."""
    given = event.pop("exc_info", None)
    error = given[1] if isinstance(given, tuple) else sys.exception() if given is True else given
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if not error:
        return event
    event["error"] = type(error).__name__
    if isinstance(error, OperationalError | OSError):  # these speak of the machine
        event["reason"] = str(getattr(error, "orig", error)).partition("\n")[0]
    else:
        event["stack"] = [
            f"{'/'.join(Path(frame.f_code.co_filename).parts[-2:])}:{line} {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
    return event
