from tests.support.chats import bodies, messages, only_chat, read, say, start
from tests.support.person import problem


def test_a_newcomer_gets_the_history_with_its_files(network, alice, bob):
    carol = network.add("c.test").person("carol")
    chat = start(alice, bob, name=" Crew ")
    say(alice, chat, "The map", attachments=[alice.upload("map.txt", b"X marks it")["id"]])
    network.drain()
    say(bob, chat, "Thanks")
    bob.call("POST", f"/chats/{chat}/members", {"addresses": [carol.address]})
    network.drain()

    seen = only_chat(carol)
    assert (seen["id"], seen["name"], seen["unread_count"]) == (chat, "Crew", 2)
    assert bodies(carol, chat) == ["The map", "Thanks"]
    [file] = messages(carol, chat)[1]["attachments"]
    assert carol.http.get(f"/attachments/{file['id']}").content == b"X marks it"


def test_someone_who_left_keeps_what_they_had_and_gets_no_more(network, alice, ann, bob):
    chat = start(alice, ann, bob, name="Crew")
    say(alice, chat, "Before")
    ann.call("DELETE", f"/chats/{chat}/members/{ann.address}")
    say(alice, chat, "After")
    network.drain()

    assert (bodies(ann, chat), only_chat(ann)["can_write"]) == (["Before"], False)
    assert [one["address"] for one in only_chat(bob)["members"]] == [alice.address, bob.address]
    refused = ann.http.post(f"/chats/{chat}/messages", json={"body": "Wait"})
    assert problem(refused) == (403, "not_a_member", None)


def test_a_hidden_chat_returns_with_its_next_message_unless_muted(alice, ann):
    chat = start(alice, ann, name="Crew")
    ann.call("DELETE", f"/chats/{chat}")
    assert (ann.items("/chats"), only_chat(ann, folder="hidden")["id"]) == ([], chat)
    assert len(only_chat(alice)["members"]) == 2

    say(alice, chat)
    assert only_chat(ann)["unread_count"] == 1

    ann.call("PATCH", f"/chats/{chat}", {"muted": True, "folder": "hidden"})
    say(alice, chat)
    assert ann.get("/chats/counts") == {"total": 0, "unread": 0}


def test_unread_counts_leave_out_notices_and_ones_own_messages(alice, ann):
    chat = start(alice, ann, name="Crew")
    first = say(alice, chat)
    for person in (ann, alice, alice):
        say(person, chat)
    assert only_chat(ann)["unread_count"] == 3
    assert ann.get("/chats/counts") == {"total": 1, "unread": 1}

    assert read(ann, chat, first["arrival"])["unread_count"] == 2
    assert read(ann, chat, 0)["unread_count"] == 2
    assert read(ann, chat)["unread"] is False
    assert ann.get("/chats/counts") == {"total": 1, "unread": 0}


def test_chats_are_listed_by_latest_activity_a_page_at_a_time(alice, ann):
    first, second, third = (start(alice, ann, name=name) for name in "ABC")
    say(ann, first)
    assert [one["id"] for one in alice.items("/chats", limit=1)] == [first, third, second]


def test_chat_and_mail_keep_apart_and_strangers_see_neither(a, alice, ann):
    chat = start(alice, ann, name="Crew")
    say(alice, chat)
    assert ann.threads() == alice.threads("sent") == []
    assert set(ann.counts().values()) == set(alice.counts().values()) == {(0, 0)}

    thread = alice.write(ann)
    hidden = [
        (ann, f"/threads/{chat}"),
        (ann, f"/chats/{thread}"),
        (a.person("al"), f"/chats/{chat}"),
    ]
    for person, path in hidden:
        answers = [
            person.http.get(path),
            person.http.patch(path, json={"muted": True}),
            person.http.get(f"{path}/messages"),
            person.http.post(f"{path}/messages", json={"body": "Hi"}),
            person.http.post(f"{path}/members", json={"addresses": ["x@b.test"]}),
        ]
        assert {answer.status_code for answer in answers} == {404}, path


def test_a_repeated_request_does_nothing_again(alice, ann):
    def twice(path, body):
        first, second = (
            alice.call("POST", path, body, headers={"Idempotency-Key": path}) for _ in range(2)
        )
        assert first == second
        return first

    chat = twice("/chats", {"to": [ann.address], "name": "Crew"})["id"]
    assert twice(f"/chats/{chat}/messages", {"body": "Once"})["chat_id"] == chat
    assert only_chat(ann)["message_count"] == 1


def test_the_event_stream_tells_of_messages_and_of_reading(alice, bob):
    with bob.events() as his, alice.events() as hers:
        chat = start(alice, bob)
        sent = say(alice, chat)
        heard = next(one for one in his if one["type"] == "chat_message.created")
        assert (heard["chat_id"], heard["message_id"]) == (chat, sent["id"])
        read(bob, chat)
        assert next(one for one in hers if one["type"] == "chat.read")["reader"] == bob.address
