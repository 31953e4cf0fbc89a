def test_people_on_two_domains_hold_a_conversation_with_a_file(network, alice, bob):
    upload = alice.upload("plan.txt", b"the plan")
    thread = alice.write(bob, body="See the plan.", attachments=[upload["id"]])
    network.drain()
    bob.reply(thread, "Seen.")
    network.drain()

    assert alice.bodies(thread) == bob.bodies(thread) == ["See the plan.", "Seen."]
    assert alice.members(thread) == bob.members(thread) == ["alice@a.test", "bob@b.test"]
    [file] = bob.messages(thread)[0]["attachments"]
    assert bob.http.get(f"/attachments/{file['id']}").content == b"the plan"


def test_only_the_author_sees_delivery_states(network, alice, ann, bob):
    thread = alice.write(ann, bob, "nobody@b.test")
    network.drain()

    assert alice.messages(thread)[0]["delivery"] == [
        {"address": "ann@a.test", "state": "delivered", "error": None},
        {"address": "bob@b.test", "state": "delivered", "error": None},
        {"address": "nobody@b.test", "state": "failed", "error": "unknown_recipient"},
    ]
    assert ann.messages(thread)[0]["delivery"] == bob.messages(thread)[0]["delivery"] == []


def test_a_newcomer_gets_the_history_and_a_leaver_nothing_more(network, alice, ann, bob):
    thread = alice.write(ann, body="First")
    ann.reply(thread, "Second")
    ann.leave(thread)
    alice.invite(thread, bob)
    alice.reply(thread, "Third")
    network.drain()

    assert bob.bodies(thread) == ["First", "Second", "Third"]
    assert ann.bodies(thread) == ["First", "Second"]
    assert (ann.thread(thread)["snippet"], ann.members(thread)) == ("Second", ["alice@a.test"])
    assert "bob" not in str(ann.messages(thread))
