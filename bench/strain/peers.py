"""Peers that are many, dead or plain."""

import socket
import time

from common import HOST, check
from threadpost_domains import Person

from bench.strain.crowd import Crowd
from bench.strain.meters import cpu_percent, peak_mib, small_requests, spread
from bench.strain.rig import await_message, start_thread


def half_dead(rig):
    """500 peers get a message each, twice. Of the dead, half refuse and half never answer."""
    crowd = Crowd(rig, rig.scaled(500))
    silent = rig.stack.enter_context(socket.create_server((HOST, 0), backlog=4096))
    dead_ends = [rig.routes["*"], f"{HOST}:{silent.getsockname()[1]}"]
    live, dead = crowd.names[::2], crowd.names[1::2]
    rig.routes |= {f"webmail.{name}": dead_ends[at % 2] for at, name in enumerate(dead)}
    a, b = rig.serving("a.test", "b.test", people=2)
    sender, stranger = Person(a, "user1"), Person(b, "user1")

    def write_to_all(body):
        sent, before = {}, len(crowd.arrivals)
        for name in crowd.names:
            sent[name] = time.perf_counter()
            start_thread(sender, [f"pat@{name}"], body)
        crowd.await_requests(before + len(live))
        arrivals = list(zip(crowd.received, crowd.arrivals, strict=True))[before:]
        return spread([1000 * (at - sent[request["to"]]) for request, at in arrivals])

    with small_requests(a) as meanwhile:
        figures = {"live": len(live), "dead": len(dead), "first_contact": write_to_all("First")}
        start = time.perf_counter()
        await_message(sender, start_thread(stranger, [sender.address]))
        figures["from_a_stranger_ms"] = 1000 * (time.perf_counter() - start)
        figures["second_message"] = write_to_all("Second")
    check(crowd.bodies() == {name: ["First", "Second"] for name in live}, "the messages differ")
    figures |= {"cpu_percent_while_probing": cpu_percent(a, 5), **peak_mib(a)}
    return figures | {"small_requests": meanwhile}


def without_batches(rig):
    """2,000 messages on 100 threads wait for a peer that takes one a request, 20 ms away."""
    crowd, count = Crowd(rig, 1, seconds_to_answer=0.02), rig.scaled(2000)
    [name], a = crowd.names, rig.domain("a.test")
    rig.serve_without_worker(a)
    sender = Person(a, "user0")
    threads = [start_thread(sender, [f"pat@{name}"], f"{at} {at}") for at in range(min(count, 100))]
    for at in range(100, count):
        sender.call("POST", f"/threads/{threads[at % 100]}/messages", {"body": f"{at % 100} {at}"})
    rig.start_worker(a)
    seconds = crowd.await_requests(count) - crowd.arrivals[0]
    arrived = [tuple(map(int, body.split())) for body in crowd.bodies()[name]]
    in_order = sorted((at % 100, at) for at in range(count))
    check(sorted(arrived, key=lambda one: one[0]) == in_order, "a thread arrived out of order")
    return {"messages": count, "messages_per_s": count / seconds}
