"""People who write, reply, attach and invite, and a record of all that was accepted."""

import hashlib
import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import httpx

from tests.support.machine import eventually

PATIENCE_SECONDS = 300


@dataclass
class Promise:
    """What every member of one thread must come to hold."""

    members: set
    messages: list = field(default_factory=list)
    """The id, the body and the files' hashes of each."""


class Traffic:
    """One client for each Domain. They act only as often as allowed, which bounds the run."""

    def __init__(self, sites, seed):
        self.promises, self.people = {}, [one for site in sites for one in site.people]
        self.refusals, self._done, self._allowed = [], [], 0
        self._sites, self._seed = sites, seed
        self._turns = [threading.Semaphore(0) for _ in sites]
        self._ending = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self._sites))
        pairs = zip(self._sites, self._turns, strict=True)
        self._clients = [self._pool.submit(self._run, *pair) for pair in pairs]
        return self

    def __exit__(self, *_):
        self._ending.set()
        self.allow(1)
        self._pool.shutdown()

    def allow(self, actions):
        self._allowed += actions * len(self._turns)
        for turns in self._turns:
            turns.release(actions)

    def wait_for(self, actions):
        goal = min(len(self._done) + actions, self._allowed)
        self.wait_until(lambda: len(self._done) >= goal)

    def finish(self):
        self.wait_for(self._allowed)

    def wait_until(self, check):
        """Fails at once when a client has."""
        eventually(lambda: any(one.done() for one in self._clients) or check(), PATIENCE_SECONDS)
        for client in self._clients:
            if client.done():
                client.result()

    def _run(self, site, turns):
        dice = random.Random(f"{self._seed} {site.name}")
        for number in itertools.count():
            turns.acquire()
            if self._ending.is_set():
                return
            self._act(dice, dice.choice(site.people), f"{site.name}-{number}")
            self._done.append(number)

    def _act(self, dice, person, key):
        own = [one for one, promise in self.promises.copy().items() if person in promise.members]
        action = dice.choices([self._write, self._reply, self._invite], [2, 6, 2])[0]
        if not own or action == self._write:
            self._write(dice, person, key)
        else:
            action(dice, person, key, dice.choice(own[-4:]))

    def _write(self, dice, person, key):
        to = dice.sample([one for one in self.people if one.domain != person.domain], 2)
        to = to[: dice.randint(1, 2)]
        ids, hashes = self._upload(dice, person)
        new = {"to": [one.address for one in to], "body": key, "attachments": ids}
        sent = self._post(dice, person, "/threads", key, new).raise_for_status().json()
        self.promises[sent["thread_id"]] = Promise({person, *to}, [(sent["id"], key, hashes)])

    def _reply(self, dice, person, key, thread):
        ids, hashes = self._upload(dice, person)
        new = {"body": key, "attachments": ids}
        answer = self._post(dice, person, f"/threads/{thread}/messages", key, new)
        if answer.status_code != 404:  # the thread is still on its way here
            sent = answer.raise_for_status().json()
            self.promises[thread].messages.append((sent["id"], key, hashes))

    def _invite(self, dice, person, key, thread):
        guest = dice.choice([one for one in self.people if one != person])
        new = {"addresses": [guest.address]}
        answer = self._post(dice, person, f"/threads/{thread}/members", key, new)
        if answer.status_code != 404:
            answer.raise_for_status()
            self.promises[thread].members.add(guest)

    def _upload(self, dice, person):
        if dice.random() > 0.35:
            return [], []
        content = dice.randbytes(dice.choice([100, 100, 20_000, 20_000, 600_000]))
        answer = self._insist(person, "/uploads?name=plan.bin", content=content)
        return [answer.raise_for_status().json()["id"]], [hashlib.sha256(content).hexdigest()]

    def _post(self, dice, person, path, key, body):
        """Now and then the client acts as if the answer was lost."""
        for _ in range(dice.choice([1, 1, 1, 2])):
            answer = self._insist(person, path, json=body, headers={"Idempotency-Key": key})
        return answer

    def _insist(self, person, path, **request):
        while not self._ending.is_set():
            with suppress(httpx.TransportError):
                answer = person.http.post(path, **request)
                if answer.status_code != 503:
                    return answer
                self.refusals.append(person.domain.name)
            self._ending.wait(0.1)
        raise RuntimeError("The run has ended.")
