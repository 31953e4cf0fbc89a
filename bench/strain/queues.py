"""A long queue, and a worker in a process of its own."""

import time

import common
from threadpost_domains import Pair, Person

from bench.strain.meters import peak_mib, small_requests
from bench.strain.rig import database_of
from threadpost.accounts.people import get_person
from threadpost.threads.send import Send, send_all
from threadpost.threads.write import Content

_SENDS_IN_A_COMMIT = 500
_SENDERS = 16


def backlog(rig):
    """100,000 deliveries wait for a peer that is down. More are written, and then it returns."""
    a, b = rig.domain("a.test", people=2), rig.domain("b.test", people=2)
    count = rig.scaled(100_000)
    _queue(a, count)
    a.serve()
    with small_requests(a, to="user0@b.test") as while_down:
        time.sleep(5)  # the first probes fall in this time
    b.serve()
    figures = {"deliveries": count}
    reader = Person(b, "user1")
    common.wait_until(lambda: reader.inbox()["total"], "the queue never moved")
    with small_requests(a) as while_draining:
        start, held = time.perf_counter(), reader.inbox()["total"]
        common.wait_until(lambda: reader.inbox()["total"] >= count, "no end", 600, interval=0.1)
        figures["drained_per_s"] = (count - held) / (time.perf_counter() - start)
    common.check(reader.inbox()["total"] == count, "a message arrived twice")
    figures |= peak_mib(a, b)
    return figures | {"small_requests_while_down": while_down, "while_draining": while_draining}


def _queue(domain, count):
    with database_of(domain) as db:
        for start in range(0, count, _SENDS_IN_A_COMMIT):
            with db.transaction() as tx:
                author = get_person(tx, "user1@a.test")
                numbers = range(start, min(count, start + _SENDS_IN_A_COMMIT))
                contents = [Content(f"Message {number}") for number in numbers]
                send_all(tx, [Send(author, one, to=["user1@b.test"]) for one in contents])


def separate_worker(rig):
    """16 senders keep an API process busy, and its worker must keep up with them."""
    a, b = rig.domain("a.test", _SENDERS), rig.domain("b.test", _SENDERS)
    rig.serve_without_worker(a)
    rig.start_worker(a)
    b.serve()
    pairs, words = [Pair(a, b, number) for number in range(_SENDERS)], common.Words()
    pairs[0].latency(20, words)  # warm-up
    figures = {"send_to_screen": pairs[0].latency(rig.scaled(100), words)}
    return figures | common.throughput({"a": a, "b": b}, pairs, rig.scaled(4000), words)
