"""One `serve` on SQLite, under load from its people and a peer. tests/postgres has the rest."""

import resource

import pytest

from tests.support.installation import Installation
from tests.support.load import Load
from tests.support.machine import eventually, require

pytestmark = pytest.mark.timeout(600)


def test_a_full_disk_and_a_kill_lose_and_duplicate_nothing(network):
    require(hasattr(resource, "prlimit"), "only Linux limits another process")
    a, b = (network.add(name, database_url=None) for name in ("a.test", "b.test"))
    alice, bob = a.person("alice"), b.person("bob")
    load = Load(alice.write(bob))
    network.drain()
    a.stop()

    with Installation.of(a) as site:
        server = site.spawn("serve", "--port", a.port, "--tls-cert", a.pem, "--tls-key", a.pem)
        server.started()
        with load.running([alice.http], [alice.http], [bob.http]):
            load.goes_on()
            server.limit_files_to(0)
            eventually(lambda: load.refused >= 50)
            assert alice.threads()
            server.limit_files_to(resource.RLIM_INFINITY)
            load.goes_on()
            assert server.is_running()
            server.kill()
            site.spawn(*server.arguments).started()
            load.goes_on()
        load.arrives_once(network, alice, bob)
