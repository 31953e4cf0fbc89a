"""Steady traffic on one thread, to break things under."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import httpx

from tests.support.machine import eventually


class Load:
    """Clients that repeat a reply, on any API, until it is accepted."""

    def __init__(self, thread):
        self.accepted, self.refused, self._thread = [], 0, thread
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

    def arrives_once(self, network, alice, bob):
        """After the thread's first message, both hold just what was accepted, in one order."""
        for person in (alice, bob):
            eventually(lambda one=person: len(one.bodies(self._thread)) > len(self.accepted), 120)
        network.drain()
        assert sorted(alice.bodies(self._thread)[1:]) == sorted(self.accepted)
        assert bob.bodies(self._thread) == alice.bodies(self._thread)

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
            self.refused += answer.status_code == 503
            return answer.status_code == 201
