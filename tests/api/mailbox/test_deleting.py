"""Deleting for good, and the quota."""

from sqlalchemy import select

from tests.support.machine import eventually
from tests.support.person import problem
from tests.support.stranger import sign_in
from threadpost.core.schema import metadata


def tables_with(domain, text):
    with domain.db.snapshot() as tx:
        tables = metadata.tables.values()
        return [table.name for table in tables if text in str([*map(tuple, tx.all(select(table)))])]


def blobs(domain):
    return domain.admin.get("/storage").json()["blobs"]


def write_secret(author, *to):
    files = [author.upload("quokka.txt", b"the plan")["id"]]
    new = {"to": [one.address for one in to], "subject": "quokka", "body": "quokka"}
    request = {"json": new | {"attachments": files}, "headers": {"Idempotency-Key": "first"}}
    return author.http.post("/threads", **request).json()["thread_id"], request


def test_content_is_erased_when_its_last_holder_deletes_it(network, a, alice, ann):
    thread, request = write_secret(alice, ann)
    alice.call("DELETE", f"/threads/{thread}")
    assert (ann.bodies(thread), ann.members(thread), blobs(a)) == (["quokka"], [ann.address], 1)
    ann.patch(thread, folder="trash")
    kept = ann.write(alice)
    ann.call("POST", "/folders/trash/empty")
    network.drain()

    assert (tables_with(a, "quokka"), blobs(a)) == ([], 0)
    assert problem(alice.http.post("/threads", **request))[:2] == (410, "gone")
    assert problem(alice.http.delete(f"/threads/{thread}"))[0] == 404
    assert [one["id"] for one in ann.threads()] == [kept]
    assert ann.items("/threads", q="quokka in:anywhere") == []


def test_deleting_waits_for_a_delivery_and_not_longer(a, b, alice, bob):
    b.stop()
    thread, _ = write_secret(alice, bob)
    alice.call("DELETE", f"/threads/{thread}")
    assert blobs(a) == 1
    b.start()

    eventually(lambda: a.admin.post("/queue/retry", json={}) and not tables_with(a, "quokka"))
    assert (bob.thread(thread)["subject"], bob.bodies(thread)) == ("quokka", ["quokka"])
    assert (bob.members(thread), blobs(a), blobs(b)) == ([bob.address], 0, 1)


def test_someone_who_left_keeps_only_what_they_saw(a, alice, ann):
    thread = alice.write(ann, body="Early")
    ann.leave(thread)
    alice.reply(thread, "quokka")
    alice.call("POST", "/threads/batch/delete", {"ids": [thread]})

    assert (ann.bodies(thread), tables_with(a, "quokka")) == (["Early"], [])
    assert [one["id"] for one in ann.items("/threads", q="early")] == [thread]


def test_what_arrives_after_everyone_here_has_left_is_erased_in_time(network, a, alice, peer):
    first = peer.envelope(alice, body="Early")
    thread = first["thread"]["federation_id"]
    peer.post(a, first)
    alice.leave(thread)
    peer.post(a, peer.envelope(alice, body="quokka", thread_id=thread))
    network.drain()
    assert "messages" in tables_with(a, "quokka")

    network.pass_time(days=29)
    alice.http.headers["authorization"] = f"Bearer {sign_in(a, alice.address).json()['token']}"
    network.pass_time(days=7)
    eventually(lambda: not tables_with(a, "quokka"))
    assert alice.bodies(thread) == ["Early"]
    assert [one["id"] for one in alice.items("/threads", q="early")] == [thread]


def test_someone_who_left_cannot_delete_what_waits_for_a_newcomer(network, a, alice, ann, peer):
    first = peer.envelope(alice, body="Early")
    thread = first["thread"]["federation_id"]
    peer.post(a, first)
    alice.leave(thread)
    invitation = peer.envelope(ann, body="Welcome", thread_id=thread)
    invitation["thread"]["added"] = [ann.address]
    peer.post(a, peer.envelope(alice, body="Overtook it", thread_id=thread))

    alice.call("DELETE", f"/threads/{thread}")
    peer.post(a, invitation)

    assert ann.bodies(thread) == ["Welcome", "Overtook it"]


def test_each_message_waits_its_own_35_days_for_an_invitation(network, a, alice, peer):
    first = peer.envelope(alice)
    thread = first["thread"]["federation_id"]
    peer.post(a, first)
    alice.call("DELETE", f"/threads/{thread}")
    network.drain()
    for body, days in [("quokka", 30), ("wombat", 6)]:
        peer.post(a, peer.envelope(alice, body=body, thread_id=thread))
        network.pass_time(days=days)

    eventually(lambda: not tables_with(a, "quokka"))
    assert "messages" in tables_with(a, "wombat")
    network.pass_time(days=30)
    eventually(lambda: not tables_with(a, "wombat"))


def test_an_erased_thread_gets_its_subject_back_with_an_invitation(network, alice, bob):
    thread = bob.write(alice, subject="Permit")
    network.drain()
    alice.call("DELETE", f"/threads/{thread}")
    network.drain()
    bob.reply(thread, "Since")
    bob.invite(thread, alice)
    network.drain()

    assert (alice.thread(thread)["subject"], alice.bodies(thread)) == ("Permit", ["Since"])


def test_a_discarded_reply_leaves_no_trace(a, alice, ann):
    fields = {"thread_id": alice.write(ann), "body": "quokka"}
    fields["attachments"] = [alice.upload("quokka.txt", b"x")["id"]]
    draft = alice.call("POST", "/drafts", fields, headers={"Idempotency-Key": "first"})
    alice.call("DELETE", f"/drafts/{draft['id']}")

    assert (tables_with(a, "quokka"), blobs(a)) == ([], 0)


def test_the_quota_refuses_writing_and_never_arriving_mail(network, bob):
    carol = network.add("c.test", quota_bytes=1000).person("carol")
    thread = bob.write(carol, body="x" * 2000)
    network.drain()

    assert carol.get("/storage") == {"used_bytes": 2000, "quota_bytes": 1000}
    for answer in (
        carol.http.post(f"/threads/{thread}/messages", json={"body": "Hi"}),
        carol.http.post("/drafts", json={"body": "Hi"}),
        carol.http.post("/uploads?name=a", content=b"Hi"),
    ):
        assert problem(answer)[:2] == (413, "quota_exceeded")
    carol.call("DELETE", f"/threads/{thread}")
    fields = {"to": [bob.address], "attachments": [carol.upload("a", b"x" * 900)["id"]]}
    assert problem(carol.http.post("/uploads?name=b", content=b"x" * 200))[0] == 413
    carol.call("POST", f"/drafts/{carol.call('POST', '/drafts', fields)['id']}/send")
    assert carol.get("/storage")["used_bytes"] == 900
