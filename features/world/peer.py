"""The test peer as one story sees it: a name of its own, what it heard, and what it sent."""

import json
from datetime import datetime
from functools import cached_property

import httpx
from nacl.signing import SigningKey

from deploy.test_peer import DESCRIPTOR_PATH, envelope
from deploy.test_peer.request import Request
from features.stack import Stack

from .api import Api
from .cast import Cast


class TestPeer:
    def __init__(self, http: httpx.Client, stack: Stack, cast: Cast) -> None:
        self.stack = stack
        self.cast = cast
        self.name = cast.domain("peer.test")
        self.control = Api(http, "The test peer", f"{stack.peer_url}/control")
        self.thread_ids: dict[str, str] = {}  # By subject.
        self.message_ids: dict[str, str] = {}  # By body.
        self.copied_key: SigningKey | None = None
        self.last_requests: list[Request] = []
        self.last_answers: list[httpx.Response] = []

    @cached_property
    def own_key(self) -> SigningKey:
        return SigningKey(self.control.request("GET", "/seed").content)

    def key_of(self, domain: str) -> SigningKey:
        """Names that run no Domain have no key, so the peer signs for them with its own."""
        is_real = domain in self.stack.domains
        return SigningKey(self.stack.domain(domain).signing_key()) if is_real else self.own_key

    def descriptor_of(self, domain: str) -> dict:
        with self.stack.federation_client() as client:
            url = f"https://webmail.{domain}{DESCRIPTOR_PATH}"
            return client.get(url).raise_for_status().json()

    def publish(self, **fields) -> None:
        self.control.request("PUT", f"/{self.name}/descriptor", json=fields)

    def received(self) -> list[dict]:
        return self.control.get(f"/{self.name}/received")

    def envelopes(self) -> list[dict]:
        return [json.loads(request["body"]) for request in self.received()]

    def compose(self, subject: str, author: str, to: list[str], body: str) -> list[Request]:
        """One right request for each Domain in `to`, on the story's thread of that subject."""
        now = self.stack.clock.now()
        thread = self._thread(subject, [author, *to], now)
        message = envelope.message(author, body, now)
        origin = envelope.domain_of(author)
        self.message_ids[body] = message["federation_id"]
        requests = []
        for domain in sorted({*map(envelope.domain_of, to)} - {origin}):
            recipients = [address for address in to if envelope.domain_of(address) == domain]
            wrapped = envelope.wrap(dict(thread), dict(message), recipients, now)
            requests.append(Request(wrapped, origin, domain, self.key_of(origin), now))
        return requests

    def send(self, requests: list[Request]) -> None:
        self.last_requests, self.last_answers = requests, []
        for request in requests:
            with self.stack.federation_client() as client:
                client.base_url = f"https://webmail.{request.destination}"
                self.last_answers.append(request.send(client))

    def _thread(self, subject: str, members: list[str], now: datetime) -> dict:
        known = self.thread_ids.get(subject) or self._id_held(subject)
        thread = envelope.thread(known or envelope.new_id(now), subject, members, is_new=not known)
        self.thread_ids[subject] = thread["federation_id"]
        self.cast.thread_ids.add(thread["federation_id"])
        return thread

    def _id_held(self, subject: str) -> str | None:
        """A hostile peer may have learned the id of any thread, not only of those it is on."""
        threads = (thread for person in self.cast.present for thread in person.threads())
        return next((thread["id"] for thread in threads if thread["subject"] == subject), None)
