"""Two API processes and three workers on one database, while things die around them."""

import pytest

from deploy.databases import create_database
from tests.support.installation import Installation
from tests.support.load import Load
from tests.support.machine import free_port

pytestmark = pytest.mark.timeout(600)


def test_killing_any_process_or_the_database_loses_and_duplicates_nothing(
    network, postgres_container, container_url
):
    a = network.add("a.test", database_url=create_database(container_url, "killed"))
    b = network.add("b.test", database_url=None)
    alice, bob = a.person("alice"), b.person("bob")
    thread = alice.write(bob, body="start")
    network.drain()
    a.stop()
    ports, load = [a.port, free_port()], Load(thread)
    apis = [a.client(f"https://127.0.0.1:{port}/api/v1", alice.token) for port in ports]
    tls = ["--no-worker", "--tls-cert", a.pem, "--tls-key", a.pem]

    with Installation.of(a) as site:
        processes = [site.spawn("serve", "--port", port, *tls) for port in ports]
        processes += [site.spawn("worker") for _ in range(3)]
        for process in processes:
            process.started()
        with load.running(apis, apis[::-1], [bob.http]):
            for place in (2, 0, 3, 1, 4):
                load.goes_on()
                processes[place].kill()
                processes[place] = site.spawn(*processes[place].arguments)
            for process in processes:
                process.started()
            load.goes_on()
            postgres_container.restart(timeout=0)
            create_database(container_url, "killed")  # waits for it
            load.goes_on()

        a.db.backend.close()  # the test's own connections died too
        load.arrives_once(network, alice, bob)
        assert all(process.is_running() for process in processes)

        with alice.events() as events:  # on the first API
            sent = apis[1].post(f"/threads/{thread}/messages", json={"body": "end"}).json()
            created = next(event for event in events if event["type"] == "message.created")
        assert created["message_id"] == sent["id"]
