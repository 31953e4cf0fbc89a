"""One client floods a Domain, and others are served meanwhile. X-Forwarded-For tells them apart."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from nacl.signing import SigningKey

from tests.limits.wire import connect, head
from tests.support.contents import contents
from tests.support.machine import eventually
from tests.support.peer import verdict
from tests.support.stranger import sign_in
from threadpost.core.settings import MIB
from threadpost.protocol.descriptor import INBOUND_PATH
from threadpost.protocol.signature import sign

FLOODER = {"X-Forwarded-For": "192.0.2.1"}


@pytest.fixture
def a(network):
    return network.add("a.test", trusted_proxies=["127.0.0.1"])


def forged(a, sender):
    return FLOODER | sign(SigningKey.generate(), "0.2", sender, a.db.clock.now(), b"{}")


def post_forged(a, sender):
    return a.http.post(INBOUND_PATH, content=b"{}", headers=forged(a, sender))


def test_made_up_senders_cost_few_rows_and_keep_no_new_peer_out(a, alice, peer):
    with ThreadPoolExecutor(10) as pool:
        flood = pool.map(lambda number: post_forged(a, f"n{number}.test"), range(150))
        assert peer.post(a, peer.envelope(alice)).status_code == 202
        assert set(map(verdict, flood)) == {(503, "server_error")}

    stored = contents(a.db)
    assert (len(stored["peers"]), len(stored["nonces"])) == (31, 1)


@pytest.mark.parametrize(("size", "fit"), [(1000, 64), (60 * MIB, 4)])
def test_only_so_many_unverified_bodies_are_held(a, alice, peer, size, fit):
    start = head("/federation/inbound", forged(a, peer.name) | {"Content-Length": size})
    with ExitStack() as held:
        for _ in range(fit):
            held.enter_context(connect(a)).sendall(start + b"{")
        eventually(lambda: verdict(post_forged(a, "")) == (503, "server_error"))
        assert peer.post(a, peer.envelope(alice)).status_code == 202

    eventually(lambda: verdict(post_forged(a, "")) == (401, "bad_signature"))


def test_guessing_across_addresses_stops_at_100_and_locks_nobody_else_out(a, alice):
    def guess(number):
        credentials = {"address": f"n{number}@a.test", "password": "a wrong guess"}
        return a.http.post("/api/v1/sessions", json=credentials, headers=FLOODER).status_code

    with ThreadPoolExecutor(20) as pool:
        flood = pool.map(guess, range(200))
        assert sign_in(a, alice.address).status_code == 201
        assert Counter(flood) == {401: 100, 429: 100}

    assert sign_in(a, alice.address).status_code == 201
    assert len(contents(a.db)["rate_windows"]) < 310  # three for a guess, none for a refusal
