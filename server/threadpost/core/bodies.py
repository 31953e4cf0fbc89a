"""Reading a request body of any size without holding it in memory."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO

from fastapi import Request

from threadpost.core.errors import Problem

STREAMED = 1 << 62
"""The `max_body_size` of a route that leaves its limit to `spooled_body`."""
IN_MEMORY_BYTES = 512 * 1024
# A body gets this long, and a second more for each few kilobytes that it has brought.
_GRACE_SECONDS = 30
_SLOWEST_BYTES_PER_SECOND = 4096


@asynccontextmanager
async def spooled_body(request: Request, max_bytes: int, folder: Path) -> AsyncIterator[IO[bytes]]:
    """The whole body, positioned at its end. An oversized one is refused as soon as that shows."""
    _check_size(int(request.headers.get("content-length", 0)), max_bytes)
    with tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES, dir=str(folder)) as spool:
        start = asyncio.get_running_loop().time() + _GRACE_SECONDS
        try:
            async with asyncio.timeout_at(start) as deadline:
                async for chunk in request.stream():
                    _check_size(spool.tell() + len(chunk), max_bytes)
                    spool.write(chunk)
                    deadline.reschedule(start + spool.tell() / _SLOWEST_BYTES_PER_SECOND)
        except TimeoutError:
            raise Problem(408, "request_timeout", "The body arrived too slowly.") from None
        yield spool


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise Problem(413, "too_large", f"The body is over the limit of {max_bytes} bytes.")
