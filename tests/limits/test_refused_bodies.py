"""A large body that is refused leaves memory at once. The collector counts objects, not bytes."""

import gc
import json
import tracemalloc

import pytest

from tests.support.machine import eventually
from threadpost.protocol.signature import sign

LARGE = "x" * 900_000


def largest_block():
    return max(trace.size for trace in tracemalloc.take_snapshot().traces)


@pytest.fixture
def check_none_is_held(alice):
    def check(send, status):
        gc.disable()
        tracemalloc.start()
        try:
            assert {send().status_code for _ in range(3)} == {status}
            alice.write(alice)  # the writer holds its latest work
            eventually(lambda: largest_block() < len(LARGE))
        finally:
            tracemalloc.stop()
            gc.enable()

    return check


@pytest.mark.parametrize(
    ("change", "status"),
    [({"kind": "gossip"}, 400), ({"thread": None}, 400), ({"recipients": ["nobody@a.test"]}, 404)],
)
def test_a_peers_envelope(a, alice, peer, check_none_is_held, change, status):
    body = json.dumps(peer.envelope(alice, body=LARGE) | change).encode()
    check_none_is_held(lambda: peer.post(a, body), status)


@pytest.mark.parametrize("ending", [b"", b"not JSON"])
def test_a_peers_replay(a, alice, peer, check_none_is_held, ending):
    body = json.dumps(peer.envelope(alice) | {"more": LARGE}).encode() + ending
    headers = sign(peer.key, "0.2", peer.name, a.db.clock.now(), body)

    def send():
        return a.http.post("/api/v1/federation/inbound", content=body, headers=headers)

    send()
    check_none_is_held(send, 401)


@pytest.mark.parametrize("to", [["nobody@a.test"], "not a list"])
def test_a_persons_message(alice, check_none_is_held, to):
    body = json.dumps({"to": to, "subject": "", "body": LARGE}).encode()
    headers = {"Content-Type": "application/json"}
    check_none_is_held(lambda: alice.http.post("/threads", content=body, headers=headers), 422)
