from datetime import datetime
from itertools import pairwise

from tests.support.chats import (
    chat_envelope,
    messages,
    new_id,
    offer_chat,
    only_chat,
    read,
    read_envelope,
    receipts,
    say,
    start,
)
from tests.support.machine import eventually
from tests.support.peer import ACCEPTED, verdict
from threadpost.admin.delete_account import delete_step
from threadpost.chat.tables import chat_marks

PAT = "pat@peer.test"


def test_only_an_author_sees_how_many_have_a_message_and_have_read_it(network, alice, ann, bob):
    chat = start(alice, ann, bob, name="Crew")
    first = say(alice, chat)
    assert first["receipts"] == {"recipients": 2, "delivered": 1, "read": 0, "read_by": []}
    say(alice, chat)
    network.drain()
    assert receipts(alice, chat) == [(2, 2, 0), (2, 2, 0)]

    read(ann, chat, first["arrival"])
    read(bob, chat)
    network.drain()
    assert receipts(alice, chat) == [(2, 2, 2), (2, 2, 1)]
    assert messages(alice, chat)[-1]["receipts"]["read_by"] == [bob.address]
    assert receipts(ann, chat) == []


def test_a_receipt_goes_only_to_domains_whose_messages_were_read(network, alice, bob, peer):
    chat = start(alice, bob, f"pat@{offer_chat(peer).name}", name="Crew")
    say(alice, chat)
    network.drain()
    read(bob, chat)
    network.drain()
    assert receipts(alice, chat) == [(2, 2, 1)]
    assert {one["kind"] for one in peer.received} == {"chat"}


def test_receipts_are_two_seconds_apart_and_the_last_is_never_lost(network, a, alice, peer):
    sent = [chat_envelope(offer_chat(peer), alice) for _ in range(6)]
    for envelope in sent:
        peer.post(a, envelope)
    chat = only_chat(alice)
    in_order = [one["id"] for one in messages(alice, chat["id"])]
    for arrival in range(1, 7):
        read(alice, chat["id"], arrival)
        eventually(lambda: peer.received)
    network.drain()

    times = [datetime.fromisoformat(one["origin_sent_at"]).timestamp() for one in peer.received]
    assert all(later - earlier >= 2 for earlier, later in pairwise(times))
    last = peer.received[-1]
    assert (last["kind"], last["recipients"]) == ("chat_read", [PAT])
    assert (last["read"]["reader_email"], last["read"]["up_to"]) == (alice.address, in_order[-1])


def test_receipts_do_not_pile_up_behind_an_outage(network, a, alice, peer):
    offer_chat(peer).answer = lambda _: (503, {})
    for _ in range(4):
        peer.post(a, chat_envelope(peer, alice))
        read(alice, only_chat(alice)["id"])
        eventually(lambda: peer.received)
    assert len(a.busy_jobs()) == 1

    peer.answer = lambda _: ACCEPTED
    network.pass_time(minutes=1)
    network.drain()
    assert peer.received[-1]["read"]["up_to"] == messages(alice, only_chat(alice)["id"])[-1]["id"]


def test_a_peers_receipt_counts_only_from_a_member_and_never_moves_back(network, a, alice, peer):
    offer_chat(peer)
    chat = start(alice, PAT, name="Crew")
    first, second = (say(alice, chat)["id"] for _ in range(2))
    network.drain()

    def tell(up_to, **fields):
        return read_envelope(peer, alice, up_to, federation_id=chat, type="group", **fields)

    forged = tell(second)
    forged["read"]["reader_email"] = "bob@b.test"
    assert verdict(peer.post(a, forged)) == (401, "sender_mismatch")
    assert verdict(peer.post(a, tell(second, reader="mallory"))) == (425, "not_a_member")
    assert verdict(peer.post(a, tell(new_id()))) == (425, "too_early")
    assert receipts(alice, chat) == [(1, 1, 0), (1, 1, 0)]

    assert [peer.post(a, tell(one)).status_code for one in (second, first)] == [202, 202]
    assert receipts(alice, chat) == [(1, 1, 1), (1, 1, 1)]


def test_who_read_a_chat_is_forgotten_with_its_last_copy(a, alice, ann):
    chat = start(alice, ann)
    say(alice, chat)
    read(ann, chat)

    ann.call("DELETE", f"/chats/{chat}", params={"erase": True})
    with a.db.snapshot() as tx:
        assert [mark.reader for mark in tx.all(chat_marks.select())] == [ann.address]

    alice.call("DELETE", f"/chats/{chat}", params={"erase": True})
    with a.db.snapshot() as tx:
        assert tx.all(chat_marks.select()) == []


def test_who_read_a_chat_is_forgotten_with_the_last_account_that_held_it(a, alice, ann, bob):
    chats = start(alice, ann), start(alice, bob)
    for chat in chats:
        say(alice, chat)
    eventually(lambda: bob.items("/chats") and messages(bob, chats[1]))
    read(ann, chats[0])
    read(bob, chats[1])
    eventually(lambda: receipts(alice, chats[1]) == [(1, 1, 1)])

    is_done = False
    while not is_done:
        with a.db.transaction() as tx:
            is_done = delete_step(tx, alice.account.id)
    with a.db.snapshot() as tx:
        assert [mark.reader for mark in tx.all(chat_marks.select())] == [ann.address]
