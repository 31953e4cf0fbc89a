"""A thread as large as the protocol allows."""

import statistics
import time

from common import check, wait_until
from threadpost_domains import Person

from bench.strain.crowd import Crowd
from bench.strain.meters import peak_mib, small_requests, timed
from bench.strain.rig import await_message, start_thread

_REPLIES = 10


def large_thread(rig):
    """1,000 members on 100 Domains: start, reply, invite the last Domain, and read."""
    crowd = Crowd(rig, rig.scaled(100) - 2)
    a, b = rig.serving("a.test", "b.test", people=10)
    author, newcomer = Person(a, "user1"), Person(b, "user1")
    others = [f"user{number}@{name}" for name in ["a.test", *crowd.names] for number in range(10)]
    figures, bodies = {"members": len(others) + 10}, [f"Reply {at}" for at in range(_REPLIES)]

    def step(work, *args):
        """The time to the answer, and until every peer has it."""
        start, expected = time.perf_counter(), len(crowd.arrivals) + len(crowd.names)
        answered, result = timed(work, *args)
        return (answered, 1000 * (crowd.await_requests(expected) - start)), result

    def delivered():
        [last] = author.call("GET", f"{path}?order=desc&limit=1")["items"]
        return {one["state"] for one in last["delivery"]} == {"delivered"}

    with small_requests(a) as meanwhile:
        times = {}
        times["start"], thread = step(start_thread, author, others, "First")
        path, cpu = f"/threads/{thread}/messages", a.cpu_seconds()
        replies = [step(author.call, "POST", path, {"body": body})[0] for body in bodies]
        times["reply"] = map(statistics.median, zip(*replies, strict=True))
        figures["reply_cpu_ms"] = 1000 * (a.cpu_seconds() - cpu) / _REPLIES
        invited = {"addresses": [f"user{number}@b.test" for number in range(10)]}
        times["invite"], _ = step(author.call, "POST", f"/threads/{thread}/members", invited)
    for name, (answered, everywhere) in times.items():
        figures |= {f"{name}_ms": answered, f"{name}_everywhere_ms": everywhere}
    wait_until(delivered, "the deliveries were not recorded")
    await_message(newcomer, thread)
    for name, reader in {"author": author, "member": newcomer}.items():
        reads = [timed(reader.call, "GET", path) for _ in range(5)]
        figures[f"read_as_{name}_ms"] = statistics.median(took for took, _ in reads)
        read = [one["body"] for one in reads[-1][1]["items"] if one["kind"] == "message"]
        check(read == ["First", *bodies], f"the {name} reads other messages")
    check(len(newcomer.call("GET", f"/threads/{thread}")["members"]) == len(others) + 10, "members")
    check(crowd.bodies() == {name: ["First", *bodies] for name in crowd.names}, "peers differ")
    return figures | peak_mib(a) | {"small_requests": meanwhile}
