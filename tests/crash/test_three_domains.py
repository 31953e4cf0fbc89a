"""Three Domains under load. In each round something goes wrong, and then one of them is killed.

CRASH_KILLS=200 makes the run long. CRASH_SEED picks other faults and other traffic; how the
processes interleave is the machine's choice.
"""

import hashlib
import itertools
import os
import random
import resource
import signal
import time
from functools import partial

import pytest

from deploy.databases import create_database, run_on_server
from features.stack.local_postgres import LocalPostgres, find_programs
from features.stack.processes import Processes
from tests.crash import mishaps
from tests.crash.cluster import Cluster
from tests.crash.traffic import PATIENCE_SECONDS, Traffic
from tests.support.machine import eventually, require

KILLS = int(os.environ.get("CRASH_KILLS", 0))
SEED = os.environ.get("CRASH_SEED", "1")

pytestmark = pytest.mark.timeout(900 + 60 * KILLS)


@pytest.fixture
def sqlite():
    return lambda: None, []


@pytest.fixture
def postgres(network, tmp_path):
    """A server of its own, since the shared one does not sync and must not be killed."""
    require(find_programs(), "PostgreSQL is not installed")
    server = LocalPostgres(tmp_path / "postgres", Processes(tmp_path))
    port, numbers = network.route("postgres"), itertools.count()
    url = server.start(port)

    def crash():
        server.processes.end(["postgres"], signal.SIGQUIT)  # no checkpoint: it must replay its log
        run_on_server(server.start(port))

    yield (
        lambda: create_database(url, f"domain_{next(numbers)}"),
        [partial(mishaps.database_crash, crash)],
    )
    server.stop()
    server.delete()


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_every_accepted_message_is_everywhere_once_and_in_one_order(request, network, database):
    require(hasattr(resource, "prlimit"), "only Linux limits another process")
    new_database, more_mishaps = request.getfixturevalue(database)
    dice, kinds = random.Random(SEED), mishaps.ON_ANY_DATABASE + more_mishaps
    shuffled = (one for _ in itertools.count() for one in dice.sample(kinds, len(kinds)))

    with Cluster(network, new_database) as cluster, Traffic(cluster.sites, SEED) as traffic:
        traffic.allow(4)
        traffic.finish()
        for mishap in itertools.islice(shuffled, KILLS or len(kinds)):
            play_round(cluster, traffic, dice, mishap)
        eventually(lambda: has_drained(cluster), PATIENCE_SECONDS)

        for person in traffic.people:
            listed = {one["id"] for name in ("inbox", "sent") for one in person.threads(name)}
            assert listed == {one for one, to in traffic.promises.items() if person in to.members}
        for thread, promise in traffic.promises.items():
            check_kept(thread, promise)
        for site in cluster.sites:
            site.installation.run("verify")
    messages = sum(len(promise.messages) for promise in traffic.promises.values())
    print(f"{KILLS or len(kinds)} kills, {len(traffic.promises)} threads, {messages} messages")


def play_round(cluster, traffic, dice, mishap):
    afflicted, victim = dice.choice(cluster.sites), dice.choice(cluster.sites)
    with mishap(cluster, traffic, afflicted) as has_struck:
        traffic.wait_until(lambda: has_struck() or nudge(traffic))
        traffic.allow(8)
        traffic.wait_for(dice.randint(1, 12))
        assert all(site.process.is_running() for site in cluster.sites)
        victim.process.kill()
        victim.start()
    victim.process.started()
    traffic.finish()
    cluster.pass_time(60)


def nudge(traffic):
    traffic.allow(1)
    traffic.wait_for(2)
    time.sleep(0.2)  # paces the load while a lease or a pause runs out


def has_drained(cluster):
    """Nobody asks for a retry. Only the clocks are hurried, past the waits between attempts."""
    cluster.pass_time(30)
    time.sleep(0.25)
    return not any(site.domain.busy_jobs() for site in cluster.sites * 2)


def check_kept(thread, promise):
    orders = set()
    for person in promise.members:
        shown = person.messages(thread)
        held = [
            (one["id"], one["body"], [downloaded(person, file) for file in one["attachments"]])
            for one in shown
            if one["kind"] == "message"
        ]
        assert sorted(held) == sorted(promise.messages), f"{person.address} on {thread}"
        assert sorted(person.members(thread)) == sorted(one.address for one in promise.members)
        assert {to["state"] for one in shown for to in one["delivery"]} <= {"delivered"}
        orders.add(tuple(one["id"] for one in shown))
    assert len(orders) == 1, f"{thread} is shown in several orders"


def downloaded(person, file):
    content = person.http.get(f"/attachments/{file['id']}").raise_for_status().content
    return hashlib.sha256(content).hexdigest()
