"""Forwards TCP ports into the stack's internal network, whose containers can publish none.

python -m deploy.gateway PORT=HOST:PORT...
"""

import asyncio
import sys
from contextlib import closing, suppress
from functools import partial


async def copy(source: asyncio.StreamReader, target: asyncio.StreamWriter) -> None:
    with closing(target), suppress(OSError):
        while chunk := await source.read(256 * 1024):
            target.write(chunk)
            await target.drain()


async def forward(target: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with closing(writer), suppress(OSError):
        inner_reader, inner_writer = await asyncio.open_connection(*target.split(":"))
        await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))


async def serve(routes: list[str]) -> None:
    servers = [
        await asyncio.start_server(partial(forward, target), "0.0.0.0", int(port))
        for port, target in (route.split("=") for route in routes)
    ]
    await asyncio.gather(*(server.serve_forever() for server in servers))


if __name__ == "__main__":
    asyncio.run(serve(sys.argv[1:]))
