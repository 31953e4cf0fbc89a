"""A cap on the memory that large bodies take together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

_FREE_BYTES = 512 * 1024


class ByteBudget:
    """First come, first served. Small bodies never wait, and one that is too big runs alone."""

    def __init__(self, total: int) -> None:
        self._total = total
        self._used = 0
        self._head_of_queue = asyncio.Lock()
        self._released = asyncio.Event()

    @asynccontextmanager
    async def holding(self, size: int) -> AsyncIterator[None]:
        if size <= _FREE_BYTES:
            yield
            return
        async with self._head_of_queue:
            while self._used and self._used + size > self._total:
                self._released.clear()
                await self._released.wait()
            self._used += size
        try:
            yield
        finally:
            self._used -= size
            self._released.set()
