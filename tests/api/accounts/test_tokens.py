import re

import pytest

from tests.support.domain import PASSWORD
from tests.support.person import problem
from tests.support.stranger import api_token, holding, works

SECURITY = ("/sessions", "/tokens", "/audit", "/me/")
# Every change that a token may make. A route that joins them is added here on purpose.
CHANGES = {
    "read": "POST /tickets",
    "draft": r"POST /uploads|\w+ /drafts(/\{\w+\})?",
    "send": r"POST /(uploads|threads|meetings|drafts/\{\w+\}/send)"
    r"|POST /(threads|chats)/\{\w+\}/messages",
}


def guarded_routes(domain):
    for path, methods in domain.http.get("/openapi.json").json()["paths"].items():
        for method, operation in methods.items():
            if operation.get("security"):
                yield method.upper(), path.removeprefix("/api/v1")


@pytest.mark.parametrize("scope", CHANGES)
def test_a_token_passes_only_where_its_scope_says(a, alice, scope):
    client, seen, expected = holding(a, api_token(alice, scope)["token"]), set(), set()
    for method, path in guarded_routes(a):
        with client.stream(method, re.sub(r"\{\w+\}", "x", path)) as answer:
            if answer.status_code != 403:
                seen.add((method, path))
        may_read = scope == "read" and method == "GET" and not path.startswith(SECURITY)
        is_for_composing = path.startswith("/addresses/")
        if may_read or is_for_composing or re.fullmatch(CHANGES[scope], f"{method} {path}"):
            expected.add((method, path))
    assert seen == expected != set()


def test_a_sending_token_sends_and_reads_nothing(a, alice, ann):
    client = holding(a, api_token(alice, "send")["token"])
    sent = client.post("/threads", json={"to": [ann.address], "subject": "Hi", "body": "Hello."})
    path = f"/threads/{sent.json()['thread_id']}/messages"
    assert [one["body"] for one in ann.items(path)] == ["Hello."]
    assert problem(client.get(path)) == (403, "insufficient_scope", None)


def test_a_token_is_shown_once_and_ends_when_revoked_or_expired(network, a, alice, ann):
    brief, revoked = api_token(alice, "read", expires_in_days=1), api_token(alice, "send", "read")
    listed = alice.items("/tokens")
    assert [(one["scopes"], "token" in one) for one in listed] == [
        (["read", "send"], False),
        (["read"], False),
    ]
    assert ann.http.delete(f"/tokens/{revoked['id']}").status_code == 404
    alice.call("DELETE", f"/tokens/{revoked['id']}")
    assert (works(a, brief["token"]), works(a, revoked["token"])) == (True, False)
    network.pass_time(days=1)
    assert not works(a, brief["token"])
    assert alice.items("/tokens") == []


def test_a_token_needs_the_password_and_real_scopes(alice):
    def create(**wrong):
        new = {"password": PASSWORD, "name": "script", "scopes": ["read"]} | wrong
        return problem(alice.http.post("/tokens", json=new))

    assert create(password="a guess") == (403, "wrong_password", "password")
    assert create(scopes=[]) == (422, "invalid_request", "scopes")
    assert create(scopes=["admin"]) == (422, "invalid_request", "scopes[0]")
    assert create(expires_in_days=0) == (422, "invalid_request", "expires_in_days")
