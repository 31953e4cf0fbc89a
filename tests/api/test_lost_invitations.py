"""When the message that adds someone fails for good, what follows still reaches them."""

import pytest

from tests.api.test_delivery import bounces, queue, states
from tests.support import chats


@pytest.fixture
def tess(network):
    return network.add("tiny.test", max_attachment_bytes=100).person("tess")


def write_too_much(alice, *to):
    return alice.write(*to, body="Large", attachments=[alice.upload("big.bin", b"x" * 101)["id"]])


def test_a_reply_follows_a_first_message_that_was_too_large(network, alice, tess):
    thread = write_too_much(alice, tess)
    network.drain()
    assert tess.threads() == []

    alice.reply(thread, "Without the file")
    network.drain()
    assert [(one["id"], one["unread"]) for one in tess.threads()] == [(thread, True)]
    assert [one["body"] for one in tess.messages(thread)] == [
        "alice@a.test added tess@tiny.test.",
        "Without the file",
    ]
    assert states(alice, thread) == [("failed", "too_large")]
    assert len(bounces(alice)) == 1


def test_so_does_a_reply_from_a_third_domain(network, alice, bob, tess):
    thread = write_too_much(alice, bob, tess)
    network.drain()
    bob.reply(thread, "Seen it")
    network.drain()

    assert tess.bodies(thread) == ["Seen it"]
    assert tess.members(thread) == alice.members(thread)


def test_a_reply_that_was_queued_behind_a_dropped_message_is_seen(network, a, alice, bob):
    a.restart(worker=False)
    thread = alice.write(bob, body="Dropped")
    alice.reply(thread, "Kept")
    assert a.admin.delete(f"/queue/{queue(a)[0]['id']}").is_success
    a.restart()
    network.drain()

    assert bob.bodies(thread) == ["Kept"]


def test_someone_invited_while_their_domain_was_blocked_sees_later_replies(
    network, a, alice, ann, bob
):
    thread = alice.write(ann, body="First")
    assert a.admin.post("/peers/b.test/block").is_success
    alice.invite(thread, bob)
    alice.reply(thread, "Blocked")
    network.drain()
    assert a.admin.post("/peers/b.test/unblock").is_success
    ann.reply(thread, "Unblocked")
    network.drain()

    assert bob.bodies(thread) == ["Unblocked"]


def test_a_group_chat_goes_on_after_a_dropped_invitation(network, a, alice, bob):
    a.restart(worker=False)
    chat = chats.start(alice, bob, name="Crew")
    assert a.admin.delete(f"/queue/{queue(a)[0]['id']}").is_success
    a.restart()
    network.drain()
    chats.say(alice, chat, "Anyone?")
    network.drain()

    assert chats.bodies(bob, chat) == ["Anyone?"]
