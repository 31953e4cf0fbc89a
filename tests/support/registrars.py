"""Registrars, the Domains that use them, and someone who has only ordinary email."""

import json
import re

from sqlalchemy import select

from tests.support.domain import PASSWORD
from tests.support.machine import eventually
from tests.support.person import Person
from threadpost.accounts.people import get_person
from threadpost.peers.keyring import Keyring
from threadpost.protocol.signature import sign
from threadpost.registrar.tables import mailboxes
from threadpost.threads.tables import messages

DAVE = "dave@gmail.test"


class Outsider:
    """The owner of an External address, who acts on what reaches `inbox`."""

    def __init__(self, inbox, address=DAVE):
        self.inbox, self.address = inbox, address

    @property
    def emails(self):
        return self.inbox.to(self.address)

    def links(self, page):
        texts = [one["text"] for one in self.emails]
        return [url for text in texts for url in re.findall(rf"\S+/#/{page}/\S+", text)]

    def link(self, page, number=1):
        return eventually(lambda: self.links(page)[number - 1 : number])[0]

    def token(self, page, number=1):
        return self.link(page, number).rpartition("/")[2]

    def set_password(self, registrar, number=1):
        """Claims the mailbox where it waits, and gives the person who is then signed in."""
        claim = {"token": self.token("invitation", number), "password": PASSWORD, "name": "Dave"}
        answer = registrar.http.post("/api/v1/claims/password", json=claim)
        assert answer.status_code == 201, answer.text
        return _signed_in(registrar, answer)

    def open_account(self, domain):
        """An ordinary account, with this as its confirmed real address."""
        own = {"address": f"{self.address.partition('@')[0]}@{domain.name}", "password": PASSWORD}
        domain.admin.post("/accounts", json=own | {"real_email": self.address}).raise_for_status()
        return _signed_in(domain, domain.http.post("/api/v1/sessions", json=own))

    def name_account(self, registrar, person):
        """Gives the token of the second link."""
        claim = {"token": self.token("invitation"), "address": person.address}
        answer = registrar.http.post("/api/v1/claims/account", json=claim)
        assert answer.status_code == 202, answer.text
        return self.token("claim")

    def move_to(self, registrar, person):
        token = self.name_account(registrar, person)
        person.call("POST", "/claims", {"registrar": registrar.name, "token": token})


def _signed_in(domain, answer):
    token = answer.json()["token"]
    me = domain.client(token=token).get("/api/v1/me").json()
    with domain.db.snapshot() as tx:
        return Person(domain, get_person(tx, me["address"]), token)


def kept(registrar):
    """The state of each mailbox that it has made, by address."""
    with registrar.db.snapshot() as tx:
        return {row.address: row.state for row in tx.all(select(mailboxes))}


def stored_bodies(domain):
    with domain.db.snapshot() as tx:
        return [row.body for row in tx.all(select(messages)) if row.body and not row.notice]


def delivery(person, thread_id, position=0):
    """The address, state and error of each recipient of one of the person's messages."""
    own = [one for one in person.messages(thread_id) if one["sender"]["address"] == person.address]
    message = [one for one in own if one["kind"] == "message"][position]
    return [(one["address"], one["state"], one["error"]) for one in message["delivery"]]


def post_signed(sender, receiver, path, **fields):
    """A request of section 8, from one Domain to another."""
    body = json.dumps({"version": "0.2"} | fields).encode()
    key = Keyring(sender.data_dir).signing_key()
    headers = sign(key, "0.2", sender.name, sender.db.clock.now(), body)
    return receiver.http.post(f"/api/v1{path}", content=body, headers=headers)


def refusal(answer):
    return answer.status_code, answer.json().get("error")
