"""What goes wrong. Each lasts for a `with` block, and gives a check that it has had an effect."""

import resource
from contextlib import contextmanager
from functools import partial

from sqlalchemy import func, select

from threadpost.outbox.tables import attempts

FEDERATION = "/api/v1/federation/"
SKEW_SECONDS = 600  # twice what a signature's date allows


@contextmanager
def _faults(cluster, *faults):
    proxy = cluster.proxy
    armed = [proxy.post("/faults", json=one).raise_for_status().json()["id"] for one in faults]
    yield lambda: any(proxy.get(f"/faults/{one}").json()["hits"] for one in armed)
    proxy.delete("/faults")


def lost_answers(cluster, _traffic, _site):
    return _faults(cluster, {"action": "lose_answer", "path": FEDERATION})


def repeated_requests(cluster, _traffic, _site):
    return _faults(cluster, {"action": "duplicate", "path": FEDERATION})


def partition(cluster, _traffic, site):
    return _faults(cluster, *({"action": "hang", end: site.name} for end in ("to", "sender")))


@contextmanager
def clock_skew(seconds, cluster, _traffic, site):
    def refused_as_stale():
        with site.domain.db.snapshot() as tx:
            return tx.first(select(func.count()).where(attempts.c.error == "stale_request"))[0]

    before = refused_as_stale()
    cluster.skew(site, seconds)
    yield lambda: refused_as_stale() > before
    cluster.pass_time(max(seconds, 0))  # the slower clocks catch up


@contextmanager
def full_disk(_cluster, traffic, site):
    before = traffic.refusals.count(site.name)
    site.process.limit_files_to(0)
    yield lambda: traffic.refusals.count(site.name) > before
    site.process.limit_files_to(resource.RLIM_INFINITY)


@contextmanager
def database_crash(crash, cluster, traffic, _site):
    traffic.allow(4)
    traffic.wait_for(3)
    crash()
    for site in cluster.sites:
        site.domain.db.backend.close()  # the test's own connections died too
    yield lambda: True


ON_ANY_DATABASE = [
    lost_answers,
    repeated_requests,
    partition,
    partial(clock_skew, SKEW_SECONDS),
    partial(clock_skew, -SKEW_SECONDS),
    full_disk,
]
