"""Search, blocks, and what is left when a chat or an account goes."""

import pytest
from sqlalchemy import select

from tests.support.chats import bodies, only_chat, read, receipts, say, start
from tests.support.person import problem
from threadpost.chat.erase import erase_chat
from threadpost.mailbox.search.find import Search
from threadpost.threads.tables import messages


def stored_text(domain):
    with domain.db.snapshot() as tx:
        return " ".join(row.body for row in tx.all(select(messages.c.body)))


def test_search_finds_chats_and_mail_each_on_its_own(a, alice, ann):
    chat, thread = start(alice, ann), alice.write(ann, body="The café is shut")
    for body in ("Meet at the Café", "Bring cash"):
        say(alice, chat, body)
    ann.call("DELETE", f"/chats/{chat}")

    found = only_chat(ann, q="cafe from:alice")
    assert (found["id"], found["match"]["snippet"]) == (chat, "Meet at the Café")
    assert [one["id"] for one in ann.items("/threads", q="cafe in:anywhere")] == [thread]
    assert ann.items("/chats", q="shut") == a.person("al").items("/chats", q="cafe") == []


def test_a_search_sees_a_chat_whole_though_it_is_erased_meanwhile(a, alice, ann, monkeypatch):
    chat = start(alice, ann)
    say(alice, chat, "Meet at the Café")
    read, holders = a.db.read_at_length, [alice, ann]

    async def read_then_erase(*args):
        found = await read(*args)
        while holders and any(isinstance(one, Search) for one in args):
            await a.db.write(erase_chat, holders.pop().account, chat)
        return found

    only_chat(ann, q="cafe")
    monkeypatch.setattr(a.db, "read_at_length", read_then_erase)
    assert only_chat(ann, q="cafe")["match"]["snippet"] == "Meet at the Café"
    assert ann.items("/chats", q="cafe") == []


def test_someone_who_left_finds_nothing_later(alice, ann):
    chat = start(alice, ann, name="Crew")
    say(alice, chat, "early")
    ann.call("DELETE", f"/chats/{chat}/members/{ann.address}")
    say(alice, chat, "late")
    assert (only_chat(ann, q="early")["id"], ann.items("/chats", q="late")) == (chat, [])


def test_a_blocked_persons_chat_is_set_aside_and_gives_no_receipt(alice, ann):
    ann.call("POST", "/blocks", {"sender": alice.address})
    chat = start(alice, ann)
    say(alice, chat)
    assert (ann.items("/chats"), only_chat(ann, folder="blocked")["id"]) == ([], chat)
    read(ann, chat)
    assert receipts(alice, chat) == [(1, 1, 0)]


def test_someone_blocked_in_the_middle_of_a_direct_chat_gets_no_more_receipts(alice, ann):
    chat = start(alice, ann)
    say(alice, chat)
    ann.call("POST", "/blocks", {"sender": alice.address})
    read(ann, chat)
    assert receipts(alice, chat) == [(1, 1, 0)]


def test_erasing_a_group_that_one_has_left_frees_it_until_one_is_invited_back(
    network, b, alice, bob
):
    chat = start(alice, bob, name="Crew")
    say(alice, chat, "A secret")
    network.drain()
    too_soon = bob.http.delete(f"/chats/{chat}", params={"erase": True})
    assert problem(too_soon) == (409, "still_a_member", None)

    bob.call("DELETE", f"/chats/{chat}/members/{bob.address}")
    bob.call("DELETE", f"/chats/{chat}", params={"erase": True})
    network.drain()
    assert "secret" not in stored_text(b)

    alice.call("POST", f"/chats/{chat}/members", {"addresses": [bob.address]})
    network.drain()
    assert (only_chat(bob)["type"], only_chat(bob)["name"]) == ("group", "Crew")


@pytest.mark.parametrize("other", ["ann", "bob"])
def test_erasing_a_direct_chat_frees_its_storage_and_closes_it(request, network, alice, other):
    other = request.getfixturevalue(other)
    theirs = start(other, alice)
    say(other, theirs, "A secret")
    network.drain()
    assert alice.get("/storage")["used_bytes"] > 0

    alice.call("DELETE", f"/chats/{only_chat(alice)['id']}", params={"erase": True})
    network.drain()
    assert alice.get("/storage")["used_bytes"] == 0
    assert (bodies(other, theirs), only_chat(other)["can_write"]) == (["A secret"], False)

    anew = start(other, alice)
    say(other, anew, "Hello again")
    network.drain()
    say(alice, start(alice, other), "Hello")
    network.drain()
    assert bodies(alice, only_chat(alice)["id"]) == bodies(other, anew) == ["Hello again", "Hello"]


def test_nobody_hears_of_a_direct_chat_that_is_erased_unwritten(network, alice, bob):
    alice.call("DELETE", f"/chats/{start(alice, bob)}", params={"erase": True})
    network.drain()
    assert alice.items("/chats") == bob.items("/chats") == []

    say(alice, start(alice, bob), "After all")
    network.drain()
    assert bodies(bob, only_chat(bob)["id"]) == ["After all"]


def test_a_deleted_account_leaves_its_groups_and_closes_its_direct_chats(network, b, alice, bob):
    direct, group = start(alice, bob), start(alice, bob, name="Crew")
    for chat in (direct, group):
        say(alice, chat, "A secret")
    network.drain()
    read(bob, direct)

    assert b.admin.delete(f"/accounts/{bob.address}").is_success
    network.drain()

    assert "secret" not in stored_text(b)
    assert [one["address"] for one in alice.get(f"/chats/{group}")["members"]] == [alice.address]
    assert bodies(alice, direct) == ["A secret"]
    refused = alice.http.post(f"/chats/{direct}/messages", json={"body": "Bob?"})
    assert problem(refused) == (403, "chat_closed", None)

    carol = b.person("carol")
    assert b.admin.post(
        f"/accounts/{carol.address}/aliases", json={"alias": bob.address}
    ).is_success
    say(alice, start(alice, bob), "Who is there now?")
    network.drain()
    assert bodies(carol, only_chat(carol)["id"]) == ["Who is there now?"]
