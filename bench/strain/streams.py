"""Many open event streams."""

import asyncio
import resource
import time

import aiohttp
from common import HOST, check
from threadpost_domains import Person

from bench.strain.meters import cpu_percent, small_requests, spread
from bench.strain.rig import database_of, start_thread
from threadpost.accounts.people import get_person
from threadpost.accounts.sessions import start_session

_IDLE_SECONDS = 15  # each stream is pinged once in that time


def open_streams(rig):
    """1,000 people have two streams each. One of them gets a message, and then all do."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    people = rig.scaled(1000)
    [a] = rig.serving("a.test", people=people)
    addresses = [f"user{number}@a.test" for number in range(people)]
    with database_of(a) as db, db.transaction() as tx:
        tokens = [start_session(tx, get_person(tx, one).id).token for one in addresses]
    return asyncio.run(_measure(a, addresses, tokens))


async def _measure(domain, addresses, tokens):
    sender, before = Person(domain, "user1"), domain.memory()["rss_mib"]
    connector = aiohttp.TCPConnector(limit=0, ssl=domain.tls)
    async with aiohttp.ClientSession(f"https://{HOST}:{domain.port}", connector=connector) as http:
        start = time.perf_counter()
        streams = [
            await http.get("/api/v1/events", headers={"Authorization": f"Bearer {token}"})
            for token in tokens
            for _ in range(2)
        ]
        figures = {"streams": len(streams), "open_s": time.perf_counter() - start}
        figures["idle_cpu_percent"] = await asyncio.to_thread(cpu_percent, domain, _IDLE_SECONDS)
        to_one = [await _reach(sender, addresses[2:3], streams[4:6]) for _ in range(100)]
        with small_requests(domain) as meanwhile:
            to_all = [await _reach(sender, addresses[2:], streams[4:]) for _ in range(5)]
        figures["rss_mib"] = domain.memory()["rss_mib"]
        figures["kib_per_stream"] = 1024 * (figures["rss_mib"] - before) / len(streams)
        figures |= {"to_one": spread(to_one), "to_all": spread(to_all)}
        return figures | {"small_requests_during_to_all": meanwhile}


async def _reach(sender, addresses, streams):
    """The milliseconds from sending a message until the last of the streams has told of it."""
    start = time.perf_counter()
    sending = asyncio.to_thread(start_thread, sender, addresses)
    thread, *events = await asyncio.gather(sending, *map(_next_message, streams))
    took = 1000 * (time.perf_counter() - start)
    check(all(thread.encode() in event for event in events), "a stream told of another thread")
    return took


async def _next_message(stream):
    while b"message.created" not in (line := await stream.content.readline()):
        check(line, "a stream ended")
    return line
