"""Blocks, and how an address would be reached."""

import pytest

from tests.support.person import problem


@pytest.mark.parametrize(
    ("typed", "sender"), [(" Bob <BOB@b.test>", "bob@b.test"), ("@B.test", "b.test")]
)
def test_a_blocked_sender_disturbs_nothing(network, alice, ann, bob, typed, sender):
    old = ann.write(alice, bob)
    alice.patch(old, folder="archive", unread=False)
    assert alice.call("POST", "/blocks", {"sender": typed})["sender"] == sender
    network.drain()
    cursor = alice.get("/changes")["cursor"]
    bob.reply(old)
    bob.invite(bob.write(ann), alice)
    network.drain()

    assert [alice.counts()[one] for one in ("inbox", "archive", "spam")] == [(0, 0), (1, 0), (1, 1)]
    assert not any(one.get("notify") for one in alice.get("/changes", since=cursor)["items"])
    assert ann.items("/blocks") == []
    alice.call("DELETE", f"/blocks/{sender}")
    bob.reply(old)
    network.drain()
    assert (alice.counts()["inbox"], alice.items("/blocks")) == ((1, 1), [])


def test_nobody_can_block_their_own_bounces_or_nonsense(alice):
    for sender in ("alice@a.test", "a.test", "mailer-daemon@a.test", "two words", ""):
        assert problem(alice.http.post("/blocks", json={"sender": sender}))[::2] == (422, "sender")
    assert problem(alice.http.delete("/blocks/b.test"))[0] == 404


def test_an_address_says_how_it_would_be_reached(network, alice, ann, b):
    network.add_external("gmail.test")
    expected = {
        "Ann <ANN@a.test>": "local",
        "nobody@a.test": "unreachable",
        "anyone@b.test": "federated",
        "dave@gmail.test": "unreachable",
        "someone@down.test": "unknown",
    }

    assert {one: alice.get(f"/addresses/{one}")["reach"] for one in expected} == expected
    assert problem(alice.http.get("/addresses/ann"))[::2] == (422, "address")
