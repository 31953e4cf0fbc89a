from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.chats import (
    bodies,
    chat_envelope,
    failures,
    messages,
    new_id,
    offer_chat,
    only_chat,
    say,
    start,
)
from tests.support.peer import verdict
from tests.support.person import problem

PAT = "pat@peer.test"
LOWEST, HIGHEST = "00000000-0000-7000-8000-000000000000", "ffffffff-0000-7000-8000-000000000000"


def test_a_pair_has_one_chat_which_the_other_hears_of_with_its_first_message(network, alice, bob):
    chat = start(alice, bob)
    assert start(alice, " Bob <BOB@b.test>", alice) == chat
    network.drain()
    assert bob.items("/chats") == []

    assert say(alice, chat, "Lunch?")["chat_id"] == chat
    network.drain()

    seen = only_chat(bob)
    assert (seen["type"], seen["name"], seen["snippet"]) == ("direct", None, "Lunch?")
    assert [one["name"] for one in seen["members"]] == ["Alice", "Bob"]
    assert start(bob, alice) == seen["id"]


def test_two_people_of_one_domain_may_both_open_it_before_either_writes(alice, ann):
    chat = start(alice, ann)
    assert ann.items("/chats") == []
    assert start(ann, alice) == chat
    say(ann, chat)
    assert (only_chat(alice)["unread_count"], only_chat(ann)["unread_count"]) == (1, 0)


def test_simultaneous_requests_make_one_chat(alice, ann):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(start, [alice, ann] * 4, [ann, alice] * 4))) == 1


def test_two_who_begin_at_once_end_with_one_chat(network, a, b, alice, bob):
    for domain in (a, b):
        domain.restart(worker=False)
    hers, his = start(alice, bob), start(bob, alice)
    say(alice, hers, "One")
    say(bob, his, "Two")
    for domain in (a, b):
        domain.restart()
    network.drain()

    assert (only_chat(alice)["id"], only_chat(bob)["id"]) == (hers, his)
    assert bodies(alice, hers) == bodies(bob, his) == ["One", "Two"]


def test_the_wire_settles_on_the_lower_id(network, a, alice, peer):
    chat = start(alice, PAT)
    for theirs in (HIGHEST, LOWEST, new_id()):
        envelope = chat_envelope(offer_chat(peer), alice, federation_id=theirs)
        assert verdict(peer.post(a, envelope)) == (202, None)
        say(alice, chat)
        network.drain()

    assert [one["chat"]["federation_id"] for one in peer.received] == [chat, LOWEST, LOWEST]
    assert {(one["version"], one["kind"]) for one in peer.received} == {("0.3", "chat")}
    assert peer.received[0]["chat"]["members"] == [alice.address, PAT]
    assert only_chat(alice)["message_count"] == 6


def test_it_has_two_members_for_good(alice, ann, bob):
    chat = start(alice, ann)
    invited = alice.http.post(f"/chats/{chat}/members", json={"addresses": [bob.address]})
    left = alice.http.delete(f"/chats/{chat}/members/{alice.address}")
    assert problem(invited) == problem(left) == (409, "direct_chat", None)


@pytest.mark.parametrize(
    ("new", "code", "field"),
    [
        ({"to": ["alice@a.test"]}, "invalid_request", "to"),
        ({"to": ["x@b.test", "y@b.test"]}, "invalid_request", "name"),
        ({"to": ["x@b.test"], "name": "  "}, "invalid_request", "name"),
        ({"to": ["x@b.test"], "name": "é" * 128}, "invalid_request", "name"),
        ({"to": ["nobody@a.test"]}, "unknown_recipient", "to[0]"),
    ],
)
def test_a_chat_that_cannot_be_is_refused(alice, new, code, field):
    assert problem(alice.http.post("/chats", json=new)) == (422, code, field)
    assert alice.items("/chats") == []


def test_a_peer_brings_no_third_person_into_it(a, alice, ann, peer):
    chat = start(alice, PAT)
    three = [PAT, alice.address, ann.address]
    ways = [{"members": three}, {"added": [ann.address]}, {"members": three[1:]}, {"type": "group"}]
    for fields in ways:
        envelope = chat_envelope(peer, alice, federation_id=chat, **fields)
        assert verdict(peer.post(a, envelope)) == (400, "schema_violation"), fields

    as_group = chat_envelope(peer, ann, federation_id=chat, type="group", name="Ours")
    as_mail = peer.envelope(ann, thread_id=chat)
    assert verdict(peer.post(a, as_group)) == (425, "not_a_member")
    assert verdict(peer.post(a, as_mail)) == (425, "not_a_member")
    assert ann.items("/chats") == messages(alice, chat) == []


def test_the_id_of_another_conversation_opens_nothing_of_it(a, alice, ann, peer):
    thread = alice.write(ann)
    assert verdict(peer.post(a, chat_envelope(peer, alice, federation_id=thread))) == (202, None)
    assert only_chat(alice)["id"] != thread
    assert alice.bodies(thread) == ["Due on Friday."]


def test_someone_who_did_not_exist_is_tried_again_by_the_next_message(network, b, alice):
    chat = start(alice, "late@b.test")
    say(alice, chat, "One")
    network.drain()
    assert failures(alice, chat) == [("no_recipients", ["late@b.test"])]

    late = b.person("late")
    say(alice, chat, "Two")
    network.drain()
    assert bodies(late, only_chat(late)["id"]) == ["One", "Two"]
    assert len(failures(alice, chat)) == 1
