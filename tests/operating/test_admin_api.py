import hashlib
import re

from tests.support.domain import PASSWORD
from tests.support.machine import eventually
from tests.support.person import problem


def items(domain, path, **query):
    return domain.admin.get(path, params=query).raise_for_status().json()["items"]


def delayed(domain, count=1):
    def all_delayed():
        jobs = items(domain, "/queue")
        return [job["state"] for job in jobs] == ["delayed"] * count and jobs

    return eventually(all_delayed)


def test_every_route_needs_the_admin_token_and_none_is_public(a, alice):
    root = a.admin.base_url.copy_with(path="/")
    paths = a.client(root).get("/openapi.json").json()["paths"]
    routes = [(verb, re.sub("{.*}", "1", path)) for path in paths for verb in paths[path]]
    assert len(routes) >= 13

    for client in (a.client(root), a.client(root, alice.token)):
        assert {client.request(*route).status_code for route in routes} == {401}
    assert a.admin.get(f"{a.url}/admin/accounts").status_code == 404


def test_accounts_are_made_once_and_listed_page_by_page(a, alice):
    new = {"address": " Zoe@A.test", "name": "Zoe", "password": PASSWORD}
    assert a.admin.post("/accounts", json=new).json()["address"] == "zoe@a.test"
    assert a.admin.post("/accounts", json=new).status_code == 409
    assert a.admin.post("/accounts", json={"address": "zoe@b.test"}).status_code == 422
    sign_in = {"address": "zoe@a.test", "password": PASSWORD}
    assert a.http.post("/api/v1/sessions", json=sign_in).status_code == 201

    first = a.admin.get("/accounts", params={"limit": 1}).json()
    listed = first["items"] + items(a, "/accounts", cursor=first["next_cursor"])
    assert [one["address"] for one in listed] == ["alice@a.test", "zoe@a.test"]
    assert items(a, "/accounts", address="ZOE@a.test") == listed[1:]


def test_waiting_and_finished_envelopes_are_paged_as_one_list(a, alice, ann, bob):
    ann.write(bob)
    threads = [alice.write(to) for to in (bob, "pat@down.test", bob, "pat@down.test")]
    eventually(lambda: len(bob.threads()) == 3 and not items(a, "/queue", peer="b.test"))

    query = {"address": alice.address, "limit": 3}
    first = a.admin.get("/envelopes", params=query).json()
    listed = first["items"] + items(a, "/envelopes", cursor=first["next_cursor"], **query)
    assert [job["thread_id"] for job in listed] == threads
    assert [job["state"] == "done" for job in listed] == [True, False, True, False]


def test_waiting_jobs_are_shown_without_content_then_retried_or_dropped(network, a, b, alice, bob):
    alice.write(bob)
    network.drain()
    b.stop()
    kept, dropped = (alice.write(bob, subject="Zebra", body="Zebra") for _ in range(2))
    jobs = delayed(a, 2)
    assert [job["thread_id"] for job in jobs] == [kept, dropped]
    assert items(a, "/queue", peer="c.test") == items(a, "/queue", address="ann@a.test") == []
    assert "Zebra" not in str(jobs) + str(items(a, "/envelopes"))

    assert a.admin.delete(f"/queue/{jobs[1]['id']}").status_code == 204
    assert problem(a.admin.delete("/queue/1")) == (404, "not_found", None)
    assert a.admin.delete(f"/queue/{1 << 64}").status_code == 422
    assert a.admin.post("/queue/retry", json={"id": jobs[0]["id"]}).json() == {"jobs": 1}
    b.start()
    a.admin.post("/queue/retry")
    network.drain()
    assert [job["state"] for job in items(a, "/envelopes")] == ["done", "done", "failed"]
    assert alice.messages(dropped)[0]["delivery"][0]["state"] == "failed"
    assert len(bob.threads()) == 2


def test_peers_are_fetched_blocked_and_forgotten(a, b):
    fetched = a.admin.post("/peers/B.test/refresh").json()
    assert items(a, "/peers") == [fetched] and "batch" in fetched["extensions"]
    assert problem(a.admin.post("/peers/down.test/refresh")) == (502, "peer_unreachable", None)

    a.admin.post("/peers/b.test/block").raise_for_status()
    assert items(a, "/peers") == [fetched | {"blocked": True}]
    assert a.admin.post("/peers/not a name/block").status_code == 422
    a.admin.post("/peers/b.test/unblock").raise_for_status()
    assert items(a, "/peers") == [fetched]
    a.admin.delete("/peers/b.test").raise_for_status()
    assert items(a, "/peers") == []


def test_steering_a_peer_holds_from_its_very_next_request(a, alice, peer):
    def post():
        return peer.post(a, peer.envelope(alice)).status_code

    assert [post(), post()] == [202, 202]
    a.admin.post("/peers/peer.test/block").raise_for_status()
    assert post() == 403
    a.admin.post("/peers/peer.test/unblock").raise_for_status()
    assert post() == 202
    a.admin.delete("/peers/peer.test").raise_for_status()
    assert post() == 202
    assert [one["domain"] for one in items(a, "/peers")] == ["peer.test"], "it was fetched anew"


def test_storage_counts_equal_files_once(a, alice, ann):
    for person, content in [(alice, b"same"), (ann, b"same"), (ann, b"other")]:
        person.upload("file", content)

    assert a.admin.get("/storage").json() == {"blobs": 2, "bytes": 9}
    same = {"sha256": hashlib.sha256(b"same").hexdigest()}
    assert a.admin.get("/storage", params=same).json() == {"blobs": 1, "bytes": 4}
