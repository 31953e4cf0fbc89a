"""Two API processes and three workers on one database, while things die around them."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx
import pytest

from deploy.databases import create_database
from tests.support.installation import Installation
from tests.support.machine import eventually, free_port

pytestmark = pytest.mark.timeout(600)


class Load:
    """Clients that repeat a reply, on any API, until it is accepted."""

    def __init__(self, thread):
        self.accepted = []
        self._path, self._done = f"/threads/{thread}/messages", threading.Event()

    @contextmanager
    def running(self, *clients):
        """Each argument is one client, as the list of the APIs that it may use."""
        with ThreadPoolExecutor(len(clients)) as pool:
            senders = [pool.submit(self._send, *one) for one in enumerate(clients)]
            try:
                yield
            finally:
                self._done.set()
        for sender in senders:
            sender.result()

    def goes_on(self):
        goal = len(self.accepted) + 20
        eventually(lambda: len(self.accepted) >= goal, 120)

    def _send(self, client, apis):
        apis = itertools.cycle(apis)
        for number in range(5000):
            if self._done.wait(0.05):
                return
            body = f"{client}-{number}"
            eventually(lambda body=body: self._post(next(apis), body), 120)
            self.accepted.append(body)

    def _post(self, api, body):
        with suppress(httpx.TransportError):
            answer = api.post(self._path, json={"body": body}, headers={"Idempotency-Key": body})
            if answer.status_code not in (201, 503):
                raise RuntimeError(answer.text)
            return answer.status_code == 201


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

        expected = sorted(["start", *load.accepted])
        eventually(lambda: len(bob.bodies(thread)) >= len(expected), 120)
        eventually(lambda: len(alice.bodies(thread)) >= len(expected), 120)
        a.db.backend.close()  # the test's own connections died too
        network.drain()
        assert sorted(alice.bodies(thread)) == expected
        assert bob.bodies(thread) == alice.bodies(thread)
        assert all(process.is_running() for process in processes)

        with alice.events() as events:  # on the first API
            sent = apis[1].post(f"/threads/{thread}/messages", json={"body": "end"}).json()
            created = next(event for event in events if event["type"] == "message.created")
        assert created["message_id"] == sent["id"]
