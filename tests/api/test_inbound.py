import copy
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st
from nacl.signing import SigningKey

from deploy.test_peer.envelope import attachment
from tests.support.peer import verdict
from threadpost.protocol.signature import public_key_of


def test_a_batch_answers_each_envelope_as_it_would_alone(a, alice, peer):
    good, lonely, broken, unpaired = (peer.envelope(alice) for _ in range(4))
    lonely["recipients"] = ["nobody@a.test"]
    broken["message"]["sent_at"] = "yesterday"
    unpaired["message"]["body"] = "\ud800"
    reply = peer.envelope(alice, thread_id=good["thread"]["federation_id"])

    answer = peer.post(a, {"envelopes": [good, lonely, broken, unpaired, 7, reply, good]}, "batch")

    results = [(one["status"], one["body"].get("error")) for one in answer.json()["results"]]
    assert results == [
        (202, None),
        (404, "no_recipients"),
        (400, "schema_violation"),
        (400, "malformed_envelope"),
        (400, "malformed_envelope"),
        (202, None),
        (202, None),
    ]
    assert answer.json()["results"][2]["body"]["detail"].startswith("message.sent_at: ")
    assert [one["message_count"] for one in alice.threads()] == [2]


def test_a_batch_of_more_than_100_is_refused_whole(a, alice, peer):
    answer = peer.post(a, {"envelopes": [peer.envelope(alice) for _ in range(101)]}, "batch")

    assert verdict(answer) == (400, "schema_violation")
    assert alice.threads() == []


def test_a_batch_stops_being_accepted_at_the_rate_limit(network, peer):
    domain = network.add("a.test", peer_rate_per_minute=2)
    alice = domain.person("alice")
    envelopes = [peer.envelope(alice) for _ in range(3)]

    answer = peer.post(domain, {"envelopes": [*envelopes, envelopes[0]]}, "batch")

    assert [one["status"] for one in answer.json()["results"]] == [202, 202, 429, 202]


def test_null_stands_for_an_optional_field_that_is_absent(a, alice, peer):
    envelope = peer.envelope(alice) | {"attachments": None}
    envelope["thread"] |= {"left": None, "refused": None}
    assert peer.post(a, envelope).status_code == 202

    envelope["message"]["body"] = None
    assert verdict(peer.post(a, envelope)) == (400, "schema_violation")


def test_deep_json_is_malformed(a, peer):
    assert verdict(peer.post(a, b"[" * 200_000)) == (400, "malformed_envelope")


def test_a_refused_envelope_leaves_no_file_behind(network, a, alice, peer):
    envelope = peer.envelope("nobody@a.test") | {"attachments": [attachment("a.bin", b"bytes")]}

    assert verdict(peer.post(a, envelope)) == (404, "no_recipients")
    network.drain()
    assert a.admin.get("/storage").json()["blobs"] == 0
    assert [path for path in (a.data_dir / "blobs").rglob("*") if path.is_file()] == []


def test_a_peers_text_html_and_file_names_are_made_safe(a, alice, peer):
    envelope = peer.envelope(alice, body="a\0b") | {"attachments": [attachment("../../x\n", b"")]}
    envelope["message"]["body_html"] = '<b onclick="x()">hi</b><img src="https://b.test/p.png">'

    assert peer.post(a, envelope).status_code == 202
    [message] = alice.messages(envelope["thread"]["federation_id"])
    assert (message["body"], message["body_html"]) == ("a\ufffdb", "<b>hi</b><img>")
    assert message["attachments"][0]["name"] == "x_"


def test_a_reused_message_id_hides_no_message(a, alice, peer):
    thread = alice.write("pat@peer.test", body="Mine")
    envelope = peer.envelope(alice, body="Theirs", thread_id=thread)
    envelope["message"]["federation_id"] = alice.messages(thread)[0]["id"]

    assert peer.post(a, envelope).status_code == 202
    assert sorted(alice.bodies(thread)) == ["Mine", "Theirs"]
    assert len({one["id"] for one in alice.messages(thread)}) == 2


def test_a_late_message_takes_its_place_and_arrives_unread(a, alice, peer):
    first = peer.envelope(alice, body="Newer")
    thread = first["thread"]["federation_id"]
    peer.post(a, first)
    alice.patch(thread, unread=False)
    late = peer.envelope(alice, body="Older", thread_id=thread)
    late["message"]["sent_at"] = "0001-01-01T00:00:00Z"

    assert peer.post(a, late).status_code == 202
    seen = [(one["body"], one["unread"]) for one in alice.messages(thread)]
    assert seen == [("Older", True), ("Newer", False)]
    assert alice.thread(thread)["snippet"] == "Newer"


def test_an_answer_to_a_message_from_long_ago_or_just_ahead_follows_it(a, alice, peer):
    ahead = datetime.fromtimestamp(datetime.now(UTC).timestamp() + 600, UTC)
    envelope = peer.envelope(alice, body="Question", at=ahead)
    envelope["message"]["federation_id"] = "ffffffff-ffff-4fff-bfff-ffffffffffff"
    peer.post(a, envelope)
    thread = envelope["thread"]["federation_id"]
    alice.reply(thread, "Answer")

    assert alice.bodies(thread) == ["Question", "Answer"]


def test_bad_signatures_share_their_fetches_of_the_descriptor(a, alice, peer):
    peer.key = SigningKey.generate()
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda _: peer.post(a, peer.envelope(alice)), range(20)))

    assert {verdict(answer) for answer in answers} == {(401, "bad_signature")}
    assert peer.fetches < 10


def test_a_new_key_that_cannot_be_fetched_is_worth_a_retry(a, alice, peer):
    assert peer.post(a, peer.envelope(alice)).status_code == 202
    peer.key, peer.descriptor_status = SigningKey.generate(), 404
    peer.descriptor["public_key"] = public_key_of(peer.key)

    assert verdict(peer.post(a, peer.envelope(alice))) == (503, "server_error")
    peer.descriptor_status = 200
    assert peer.post(a, peer.envelope(alice)).status_code == 202


def _places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, child in children:
        yield (*path, key)
        if isinstance(child, dict | list):
            yield from _places(child, (*path, key))


ODD = ["", "\0", "\ud800", "x@a.test", "mailer-daemon@peer.test", "9999-12-31T23:59:60Z", 1 << 70]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(ODD),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=3,
)


def test_no_damage_to_an_envelope_is_a_server_error(a, alice, peer):
    def whole():
        envelope = peer.envelope(alice) | {"kind": "mail", "attachments": [attachment("a", b"a")]}
        former = {"address": "f@b.test", "sent_at": "2020-01-01T00:00:00Z"}
        envelope["thread"] |= {
            "added": [alice.address, "new@peer.test"],
            "left": ["old@peer.test"],
            "refused": ["gone@b.test"],
            "moved": [{"from": "old@peer.test", "to": "new@peer.test"}],
            "former": [former | {"federation_id": envelope["envelope_id"]}],
        }
        envelope["message"] |= {"sender_name": "Pat", "body_html": "<p>", "notice": False}
        return envelope

    assert peer.post(a, whole()).status_code == 202

    @settings(max_examples=300)
    @given(st.sampled_from(list(_places(whole()))), ANY_JSON)
    def check(place, value):
        parent = envelope = copy.deepcopy(whole())
        for key in place[:-1]:
            parent = parent[key]
        parent[place[-1]] = value
        answer = peer.post(a, json.dumps(envelope).encode())
        assert answer.status_code < 500, answer.text

    check()
    for thread in alice.threads():
        assert alice.messages(thread["id"])
