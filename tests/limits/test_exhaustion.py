"""One client cannot take a process's memory or its file descriptors."""

import json
from contextlib import ExitStack

from tests.limits.wire import answer, connect
from tests.support.machine import eventually
from tests.support.person import problem
from threadpost_cli import crowd

JSON = {"Content-Type": "application/json"}
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"


def is_served(domain):
    try:
        with connect(domain) as connection:
            connection.sendall(HEALTH)
            return answer(connection)[0] == 200
    except OSError:
        return False


def test_a_person_may_send_many_commas_but_not_as_many_json_values(alice, ann):
    new = {"to": [ann.address], "body": '\\",[{' * 100_000}
    assert alice.http.post("/threads", json=new).status_code == 201
    wide = json.dumps({"body": "\u0122", "to": [[]] * 100_000}, ensure_ascii=False)
    for body in (wide.encode(), wide.encode("utf-16")):
        refused = alice.http.post("/threads", content=body, headers=JSON)
        assert problem(refused)[:2] == (413, "too_large")


def test_a_client_has_only_so_many_connections(a, monkeypatch):
    monkeypatch.setattr(crowd, "MOST_FROM_A_CLIENT", 3)
    with ExitStack() as held:
        for _ in range(3):
            held.enter_context(connect(a))
        assert is_served(a)  # loopback may be a proxy
    monkeypatch.setattr(crowd, "_LOOPBACK", [])
    a.restart()
    with ExitStack() as held:
        for _ in range(3):
            held.enter_context(connect(a))
        eventually(lambda: not is_served(a))
    eventually(lambda: is_served(a))
