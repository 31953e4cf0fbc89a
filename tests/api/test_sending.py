import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.person import problem

MIB = 1 << 20
JSON = {"Content-Type": "application/json"}


def post_thread(person, headers=None, **fields):
    body = json.dumps({"to": ["ann@a.test"], "subject": "Hi", "body": "Hello", **fields})
    return person.http.post("/threads", content=body, headers=JSON | (headers or {}))


def test_addresses_are_taken_as_people_type_them(alice, ann):
    typed = [" ANN@A.test ", '"Doe, <J>" <Ann@a.test>', "Someone@straß6.test", "e\u0301@b.test."]
    thread = alice.write(*typed)

    expected = ["alice@a.test", "ann@a.test", "someone@xn--stra6-oqa.test", "\xe9@b.test"]
    assert alice.members(thread) == expected
    assert ann.counts()["inbox"] == (1, 1)


def test_bad_input_names_its_field_and_stores_nothing(alice, ann):
    cases = [
        ({"to": []}, "invalid_request", "to"),
        ({"to": ["ann@a.test", "ann"]}, "invalid_request", "to[1]"),
        ({"to": ["ann@127.0.0.1"]}, "invalid_request", "to[0]"),
        ({"to": ["ann@a.test, bob@b.test"]}, "invalid_request", "to[0]"),
        ({"to": ["ann@a.test", "nobody@a.test"]}, "unknown_recipient", "to[1]"),
        ({"to": ["mailer-daemon@b.test"]}, "unknown_recipient", "to[0]"),
        ({"to": [f"x@d{number}.test" for number in range(100)]}, "too_many_members", "to"),
        ({"subject": "é" * 500}, "invalid_request", "subject"),
        ({"subject": "\ud800"}, "invalid_request", "subject"),
        ({"body": "x" * (MIB + 1)}, "invalid_request", "body"),
        ({"body": None}, "invalid_request", "body"),
        ({"body_html": "<div>" * 10_000}, "invalid_request", "body_html"),
        ({"attachments": ["\0"]}, "unknown_attachment", "attachments[0]"),
        ({"attachments": [ann.upload("a", b"a")["id"]]}, "unknown_attachment", "attachments[0]"),
        ({"cc": ["ann@a.test"]}, "invalid_request", "cc"),
    ]
    for fields, code, field in cases:
        assert problem(post_thread(alice, **fields)) == (422, code, field)
    assert alice.threads() == ann.threads() == []


def test_a_body_that_is_not_json_is_a_problem(alice):
    def post(content, headers=JSON):
        return problem(alice.http.post("/threads", content=content, headers=headers))[:2]

    assert post(b"{") == post(b"[" * 100_000) == post(b'{"\xff": 1}') == (400, "malformed_request")
    assert post(b"{}", {"Content-Type": "text/plain"}) == (415, "unsupported_media_type")
    assert post(b" " * (20 * MIB)) == (413, "too_large")
    stranger = JSON | {"Authorization": ""}
    assert post(b" " * MIB, stranger) == post(iter([b" " * MIB]), stranger) == (401, "unauthorized")


def test_a_nul_is_stored_as_a_replacement_character(alice, ann):
    thread = alice.write(ann, subject="a\0b", body="c\0d")

    assert (ann.thread(thread)["subject"], ann.bodies(thread)) == ("a\ufffdb", ["c\ufffdd"])


def test_a_repeat_with_the_same_key_gets_the_first_answer(alice, ann):
    key = {"Idempotency-Key": "one"}
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: post_thread(alice, key), range(6)))

    assert {(answer.status_code, answer.text) for answer in answers} == {(201, answers[0].text)}
    assert len(ann.threads()) == 1
    assert problem(post_thread(alice, key, body="Other"))[:2] == (422, "idempotency_key_reused")
    assert post_thread(ann, key).json()["sender"]["address"] == ann.address


def test_one_bad_send_in_a_group_fails_alone(alice, ann):
    recipients = [["nobody@a.test" if number % 4 == 0 else ann.address] for number in range(24)]
    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(lambda to: post_thread(alice, to=to).status_code, recipients))

    assert statuses == [422, 201, 201, 201] * 6
    assert ann.counts()["inbox"] == (18, 18)


def test_the_daily_limit_of_sends_says_when_it_ends(network):
    alice = network.add("a.test", send_rate_per_day=2).person("alice")
    alice.reply(alice.write(alice))
    answer = post_thread(alice, to=[alice.address])

    assert problem(answer)[:2] == (429, "rate_limited")
    assert 86_000 < int(answer.headers["retry-after"]) <= 86_400
    network.pass_time(days=1)
    alice.write(alice)


@pytest.mark.parametrize("order", ["asc", "desc"])
def test_messages_page_in_either_order(alice, order):
    thread = alice.write(alice, body="0")
    for number in range(1, 7):
        alice.reply(thread, str(number))
    path = f"/threads/{thread}/messages"

    bodies = [one["body"] for one in alice.items(path, order=order, limit=3)]
    assert bodies == sorted("0123456", reverse=order == "desc")
    assert problem(alice.http.get(path, params={"cursor": "x"})) == (
        422,
        "invalid_cursor",
        "cursor",
    )


def test_the_short_way_and_the_long_way_answer_alike(a, alice):
    path = f"/threads/{alice.write(alice)}/messages"
    for client in (alice.http, a.person("ann").http, a.client(f"{a.url}/api/v1")):
        short, long = client.get(path), client.get(path, params={"order": "asc"})
        assert (short.status_code, short.content) == (long.status_code, long.content)
        assert short.headers.keys() == long.headers.keys()


def test_only_members_write_and_nobody_removes_another(a, alice, ann):
    thread, stranger = alice.write(ann), a.person("sam")
    members, messages = f"/threads/{thread}/members", f"/threads/{thread}/messages"

    assert problem(ann.http.delete(f"{members}/{alice.address}"))[:2] == (403, "not_yourself")
    assert problem(stranger.http.post(messages, json={"body": ""}))[:2] == (404, "not_found")
    ann.leave(thread)
    ann.leave(thread)
    assert problem(ann.http.post(messages, json={"body": ""}))[:2] == (403, "not_a_member")
    answer = ann.http.post(members, json={"addresses": [ann.address]})
    assert problem(answer)[:2] == (403, "not_a_member")
    assert [one["kind"] for one in alice.messages(thread)] == ["message", "notice"]
