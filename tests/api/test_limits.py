"""The figures of docs/limits.md that no test of a feature reaches: each is allowed, and no more."""

import socket
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import select

from tests.support.domain import PASSWORD
from tests.support.inbox import Inbox
from tests.support.machine import eventually
from tests.support.peer import verdict
from tests.support.person import problem
from tests.support.registrars import DAVE, Outsider, post_signed
from tests.support.stranger import api_token, post
from threadpost.accounts import sign_in
from threadpost.core.settings import MIB
from threadpost.core.tables import rate_windows
from threadpost.federation import turnstile
from threadpost.mailbox.drafts import read as drafts
from threadpost.protocol.registrar import hash_of
from threadpost.protocol.signature import sign
from threadpost.threads import read, receive
from threadpost.threads.tables import blocks

NOON = {"title": "Lunch", "start": "2040-01-01T12:00", "end": "2040-01-01T13:00"}


@pytest.fixture
def quick_passwords(monkeypatch):
    monkeypatch.setattr(sign_in, "password_matches", lambda *_: True)


def check(limits, refusal=422):
    """From each name to its limit, and a function that asks for a given amount."""
    seen = {
        name: (ask(most).is_success, ask(most + 1).status_code)
        for name, (most, ask) in limits.items()
    }
    assert seen == dict.fromkeys(limits, (True, refusal))


def people(count, domain="peer.test"):
    return [f"p{number}@{domain}" for number in range(count)]


def allowed(ask, most):
    """How many times in a row `ask` is not rate limited, trying once more than `most`."""
    return [ask(number).status_code for number in range(most + 1)].index(429)


def test_what_a_person_may_ask_for(network, quick_passwords):
    alice = network.add("a.test", worker=False).person("alice")
    http, thread = alice.http, alice.write(alice)
    file = alice.upload("a.txt", b"a")["id"]

    def posting(path, **given):
        return lambda **more: http.post(path, json=given | more)

    send, draft = posting("/threads", to=[alice.address], body="Hi"), posting("/drafts")
    later = posting("/drafts", to=[alice.address], body="Hi")
    meet = posting("/meetings", attendees=[], **NOON)
    token = posting("/tokens", password=PASSWORD, name="x", scopes=["read"])

    def repeating(**rule):
        return meet(repeat={"frequency": "daily", **rule})

    def years_ahead(years):
        return (datetime.now(UTC) + timedelta(days=365 * years)).isoformat()

    def patch(**fields):
        return http.patch(f"/threads/{thread}", json=fields)

    def keyed(length):
        return http.post("/drafts", json={}, headers={"Idempotency-Key": "k" * length})

    def new_password(length):
        return http.put("/me/password", json={"password": "x", "new_password": "x" * length})

    check(
        {
            "subject": (998, lambda n: send(subject="x" * n)),
            "text": (MIB, lambda n: draft(body="x" * n)),
            "html": (4 * MIB, lambda n: draft(body_html="x" * n)),
            "open tags": (400, lambda n: send(body_html="<b>" * n)),
            "address": (320, lambda n: send(to=["@peer.test".rjust(n, "x")])),
            "name": (255, lambda n: http.patch("/me", json={"name": "x" * n})),
            "chat's name": (255, lambda n: posting("/chats")(to=people(1), name="x" * n)),
            "meeting's name": (255, lambda n: meet(title="x" * n)),
            "files": (64, lambda n: draft(attachments=[file] * n)),
            "people": (1000, lambda n: send(to=people(n - 1))),
            "domains": (100, lambda n: send(to=[f"x@d{one}.test" for one in range(n - 1)])),
            "page": (200, lambda n: http.get("/threads", params={"limit": n})),
            "key": (255, keyed),
            "batch": (
                200,
                lambda n: posting("/threads/batch/delete")(ids=[alice.write(alice)] * n),
            ),
            "label": (200, lambda n: patch(labels=["\ufb03" * n])),
            "labels on a thread": (100, lambda n: patch(labels=people(n))),
            "search": (2000, lambda n: http.get("/threads", params={"q": "x" * n})),
            "contacts": (400, lambda n: http.get("/contacts", params={"q": "x" * n})),
            "upload": (4096, lambda n: http.post(f"/uploads?name={'x' * n}", content=b"a")),
            "snooze": (5, lambda n: patch(snoozed_until=years_ahead(n))),
            "send at": (5, lambda n: later(send_at=years_ahead(n))),
            "send in": (86_400, lambda n: later(send_in_seconds=n)),
            "attendees": (1000, lambda n: meet(attendees=people(n - 1))),
            "count": (1000, lambda n: repeating(count=n)),
            "interval": (1000, lambda n: repeating(interval=n)),
            "extra dates": (1000, lambda n: repeating(extra=["2041-01-01T15:00"] * n)),
            "year": (2999, lambda n: meet(start=f"{n}-06-01T12:00", end=f"{n}-06-01T13:00")),
            "token's name": (200, lambda n: token(name="x" * n)),
            "token's days": (3650, lambda n: token(expires_in_days=n)),
            "password": (1024, new_password),
        }
    )


def test_what_an_account_may_collect(a, alice, quick_passwords):
    for _ in range(100):
        api_token(alice, "read")
    one_more = {"password": PASSWORD, "name": "x", "scopes": ["read"]}
    assert alice.http.post("/tokens", json=one_more).status_code == 409

    with a.db.transaction() as tx:
        own = {"account_id": alice.account.id, "created_at": tx.now}
        tx.insert(blocks, [own | {"sender": sender} for sender in people(9999)])
    check({"blocks": (1, lambda n: alice.http.post("/blocks", json={"sender": f"d{n}.test"}))})


def test_what_an_envelope_may_name(a, alice, peer):
    def naming(part, count, entry=str):
        envelope = peer.envelope(alice)
        envelope["thread"][part] = [entry(one) for one in people(count)]
        return peer.post(a, envelope)

    limits = {
        "recipients": (100, lambda n: peer.post(a, peer.envelope(alice, *people(n - 1, a.name)))),
        "left": (100, lambda n: naming("left", n)),
        "refused": (100, lambda n: naming("refused", n)),
        "moved": (100, lambda n: naming("moved", n, lambda one: {"from": one, "to": f"x{one}"})),
    }
    check(limits, refusal=400)


def test_a_full_roster_takes_messages_and_no_new_address(a, alice, peer, monkeypatch):
    monkeypatch.setattr(receive, "MAX_ROSTER", 3)
    thread, answers = None, []
    for others in (["x@peer.test"], ["y@peer.test"], []):
        envelope = peer.envelope(alice, thread_id=thread)
        envelope["thread"]["members"] += others
        thread = envelope["thread"]["federation_id"]
        answers.append(verdict(peer.post(a, envelope)))
    assert answers == [(202, None), (400, "schema_violation"), (202, None)]


def test_a_page_of_long_drafts_ends_early(alice, monkeypatch):
    monkeypatch.setattr(drafts, "_MOST_TEXT_ON_A_PAGE", 15)
    for _ in range(3):
        alice.call("POST", "/drafts", {"body": "Ten bytes."})
    assert (len(alice.get("/drafts")["items"]), len(alice.items("/drafts"))) == (2, 3)


def test_a_page_of_long_messages_ends_early(alice, monkeypatch):
    monkeypatch.setattr(read, "_MOST_TEXT_ON_A_PAGE", 15)
    path = f"/threads/{alice.write(alice, body='Ten bytes.')}/messages"
    for _ in range(2):
        alice.call("POST", path, {"body": "Ten bytes."})
    assert (len(alice.get(path)["items"]), len(alice.items(path))) == (2, 3)


def test_a_long_cursor_is_refused_unread(alice):
    def code(length):
        return problem(alice.http.get("/threads", params={"cursor": "x" * length}))[1]

    assert (code(1000), code(1001)) == ("invalid_cursor", "invalid_request")


def test_only_so_many_strangers_are_fetched_at_once(network, a, alice, peer, monkeypatch):
    def introduce(name):
        headers = sign(peer.key, "0.2", name, a.db.clock.now(), b"{}")
        a.http.post("/api/v1/federation/inbound", content=b"{}", headers=headers)

    monkeypatch.setattr(turnstile, "_UNKNOWN_NAMES_IN_A_MINUTE", 100)
    monkeypatch.setattr(turnstile, "_PLACES", 100)
    with ThreadPoolExecutor(64) as pool, ExitStack() as held:
        silent = held.enter_context(socket.create_server(("127.0.0.1", 0), backlog=128))
        silent.settimeout(10)
        network.routes["*"] = f"127.0.0.1:{silent.getsockname()[1]}"
        for number in range(64):
            pool.submit(introduce, f"stranger{number}.test")
            held.enter_context(silent.accept()[0])
        assert (peer.post(a, peer.envelope(alice)).status_code, peer.fetches) == (503, 0)
    eventually(lambda: peer.post(a, peer.envelope(alice)).status_code == 202)


def test_the_rates_of_a_person_and_of_a_registrar(network, a, quick_passwords):
    def is_last(key, most, ask):
        """For a limit that is too high to count up to."""
        ask()
        with r.db.transaction() as tx:
            keys = select(rate_windows.c.key).where(rate_windows.c.key.startswith(key))
            tx.update(rate_windows, [{"key": min(tx.execute(keys).scalars()), "used": most - 1}])
        return allowed(lambda _: ask(), 1) == 1

    def claim():
        claim_id = str(uuid.uuid4())
        fields = {"claim_id": claim_id, "token": "x", "real_email": DAVE, "canonical": "x@a.test"}
        return post_signed(a, r, "/federation/claim-by-real-email", **fields)

    def invite(address):
        return post(r, "/invitations", real_email=address)

    with Inbox() as inbox:
        r = network.add("r.test", registrar=True, mail_url=inbox.url)
        network.add_external("gmail.test")
        rita, dave = r.person("rita", real_email="rita@real.test"), Outsider(inbox)
        rita.write(DAVE)
        dave.token("invitation")
        dave.open_account(r)
        download = {"token": dave.token("waiting-mail")}
        r.restart(worker=False)

    def propose(number):
        change = {"real_email": f"rita{number}@real.test", "password": PASSWORD}
        return rita.http.put("/me/real-email", json=change)

    bad_claim = {"registrar": r.name, "token": "x"}
    assert allowed(propose, 10) == 10
    assert allowed(lambda _: post(r, "/claims/download", **download), 10) == 10
    assert is_last("claims a.test", 1000, claim)
    assert allowed(lambda _: rita.http.post("/claims", json=bad_claim), 20) == 20
    assert is_last("reach ", 300, lambda: rita.http.get(f"/addresses/{rita.address}"))
    assert is_last("invite in a month ", 10, lambda: invite(DAVE))
    assert is_last("invite from ", 100, lambda: invite(f"{uuid.uuid4()}@gmail.test"))
    tags = (f"dana+{number}@gmail.test" for number in range(3))
    inbox_key = f"mailbox {hash_of('dana@gmail.test')}"
    assert is_last(
        inbox_key, 10, lambda: post_signed(a, r, "/registrar/resolve", address=next(tags))
    )
