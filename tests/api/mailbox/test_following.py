"""The change feed, the event stream, tickets and CORS."""

import json

from tests.support.person import problem


def test_the_stream_resumes_with_the_items_of_the_feed(alice, ann):
    start = ann.get("/changes")["cursor"]
    thread = alice.write(ann)
    first, second = ann.get("/changes", since=start)["items"]

    with ann.events(headers={"Last-Event-ID": first["cursor"]}) as events:
        assert next(events) == second
        ann.patch(thread, labels=["Work"])
        assert [next(events)["type"] for _ in range(2)] == ["label.created", "thread.updated"]


def test_a_cursor_that_the_feed_cannot_follow_is_refused(alice):
    for path in ("/changes", "/events"):
        assert problem(alice.http.get(f"{path}?since=99"))[:2] == (410, "cursor_expired")
        assert problem(alice.http.get(f"{path}?since=x"))[:2] == (422, "invalid_cursor")


def test_a_ticket_reads_one_file_for_a_while(network, a, alice, ann):
    one, other = (f"/attachments/{alice.upload('a', data)['id']}" for data in (b"one", b"other"))
    url = alice.call("POST", "/tickets", {"path": one})["url"]

    assert a.http.get(url).content == b"one"
    for elsewhere in (other, "/events", "/threads"):
        assert problem(a.http.get(url.replace(one, elsewhere)))[0] == 401
    assert problem(ann.http.post("/tickets", json={"path": one}))[0] == 404
    assert problem(alice.http.post("/tickets", json={"path": "/threads"}))[0] == 422
    network.pass_time(minutes=6)
    assert problem(a.http.get(url))[0] == 401


def test_a_ticket_and_its_stream_end_with_their_session(a, alice, ann):
    url = ann.call("POST", "/tickets", {"path": "/events"})["url"]
    with a.http.stream("GET", url) as stream:
        events = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        alice.write(ann)
        assert [next(events)["type"] for _ in range(2)] == ["thread.created", "message.created"]
        ann.call("DELETE", "/sessions/current")
        assert list(events) == []

    assert problem(a.http.get(url))[0] == 401


def test_only_configured_origins_may_call_from_a_browser(network, a):
    c = network.add("c.test", cors_origins=["https://app.test/"])
    asking = {
        "Access-Control-Request-Method": "PATCH",
        "Access-Control-Request-Headers": "if-match",
    }

    def allowed(domain, method, origin):
        answer = domain.http.request(method, "/api/v1/threads", headers=asking | {"Origin": origin})
        return answer.headers.get("access-control-allow-origin")

    for method in ("OPTIONS", "GET"):
        assert allowed(c, method, "https://app.test") == "https://app.test"
        assert allowed(c, method, "https://other.test") is None
        assert allowed(a, method, "https://app.test") is None
