"""What the workloads measure."""

import itertools
import multiprocessing
import re
import time
from contextlib import contextmanager
from pathlib import Path

import common
from threadpost_domains import Person

from bench.strain.rig import start_thread

_SECONDS_BETWEEN_REQUESTS = 0.01


def timed(work, *args, **options):
    """The milliseconds that it took, and its result."""
    start = time.perf_counter()
    result = work(*args, **options)
    return 1000 * (time.perf_counter() - start), result


def spread(milliseconds):
    return common.percentiles([one / 1000 for one in milliseconds]) | {"max_ms": max(milliseconds)}


def cpu_percent(domain, seconds):
    """Of one core, over the next few seconds."""
    before = domain.cpu_seconds()
    time.sleep(seconds)
    return 100 * (domain.cpu_seconds() - before) / seconds


def peak_mib(*domains):
    """The most resident memory that each one's processes ever had. No sampling can miss it."""

    def peak(pid):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024

    return {f"peak_mib_{one.name}": sum(map(peak, one.roots)) for one in domains}


@contextmanager
def small_requests(domain, to=None):
    """While the block runs, user0 lists threads, reads one and sends one, again and again.

    That happens in a process of its own, so that the load generator delays nothing. The dictionary
    that the block is given holds the figures afterwards.
    """
    context, figures = multiprocessing.get_context("fork"), {}
    ours, theirs = context.Pipe()
    context.Process(target=_keep_asking, args=(domain, to, theirs), daemon=True).start()
    theirs.close()
    ours.recv()
    try:
        yield figures
    finally:
        ours.send("stop")
    times = ours.recv()
    figures |= spread([one for some in times.values() for one in some])
    figures |= {f"{kind}_p99_ms": spread(some)["p99_ms"] for kind, some in times.items()}


def _keep_asking(domain, to, pipe):
    person = Person(domain, "user0")
    thread = start_thread(person, [person.address])
    requests = {
        "list": lambda: person.call("GET", "/threads?folder=inbox&limit=20"),
        "read": lambda: person.call("GET", f"/threads/{thread}/messages"),
        "send": lambda: start_thread(person, [to or person.address]),
    }
    for request in requests.values():  # warm-up
        request()
    pipe.send("ready")
    times = {kind: [] for kind in requests}
    for kind in itertools.cycle(requests):
        times[kind].append(timed(requests[kind])[0])
        if pipe.poll(_SECONDS_BETWEEN_REQUESTS) and all(times.values()):
            break
    pipe.send(times)
