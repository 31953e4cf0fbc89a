from tests.support.chats import (
    bodies,
    chat_envelope,
    failures,
    messages,
    offer_chat,
    only_chat,
    receipts,
    say,
    start,
)
from tests.support.machine import eventually
from tests.support.peer import verdict

PAT = "pat@peer.test"


def test_a_peer_without_chat_is_reported_to_the_author_alone(network, alice, ann, peer):
    chat = start(alice, ann, PAT, name="Crew")
    network.drain()

    assert failures(alice, chat) == [("unsupported_chat", [PAT])]
    assert "peer.test does not offer chat" in messages(alice, chat)[1]["body"]
    assert only_chat(alice)["unread"] is True
    assert failures(ann, chat) == peer.received == alice.threads() == []
    assert [one["address"] for one in only_chat(ann)["members"]] == [alice.address, ann.address]


def test_a_peer_that_gains_chat_gets_what_it_missed(network, alice, peer):
    chat = start(alice, PAT)
    say(alice, chat, "One")
    network.drain()
    assert receipts(alice, chat) == [(1, 0, 0)]

    offer_chat(peer)
    say(alice, chat, "Two")
    network.drain()
    assert {"One", "Two"} <= set(peer.bodies())


def test_after_an_hour_the_author_is_told_and_the_message_still_goes(network, b, alice, bob):
    chat = start(alice, bob)
    say(alice, chat, "One")
    network.drain()
    b.stop()
    sent = say(alice, chat, "Two")
    eventually(lambda: messages(alice, chat)[-1]["delivery"][0]["state"] == "delayed")

    network.pass_time(minutes=61)
    eventually(lambda: failures(alice, chat) == [("timed_out", [bob.address])])
    newest_first = messages(alice, chat, order="desc", limit=1)
    assert newest_first[0]["failure"]["message_id"] == newest_first[1]["id"] == sent["id"]

    b.start()
    network.pass_time(minutes=11)
    eventually(lambda: receipts(alice, chat) == [(1, 1, 0), (1, 1, 0)])
    assert bodies(bob, chat) == ["One", "Two"]


def test_chat_has_a_rate_budget_of_its_own(network, peer):
    domain = network.add("c.test", peer_rate_per_day=2)
    carol = domain.person("carol")
    answers = [verdict(peer.post(domain, chat_envelope(peer, carol))) for _ in range(3)]
    assert answers == [(202, None), (202, None), (429, "rate_limited")]
    assert verdict(peer.post(domain, peer.envelope(carol))) == (202, None)
