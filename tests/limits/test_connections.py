"""Requests that never end, by size or by time. The time limits are shortened."""

import pytest

from tests.limits.wire import answer, connect, head, is_cut_off
from threadpost.core import bodies
from threadpost.protocol.signature import sign
from threadpost_cli import http_protocol

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n"
CHUNKED = {"Content-Type": "application/json", "Transfer-Encoding": "chunked"}
BLOCK = b"x" * 16384
CHUNK = b"4000\r\n" + BLOCK + b"\r\n"


@pytest.fixture
def a(network):
    return network.add("a.test", max_attachment_bytes=100_000, max_envelope_bytes=100_000)


@pytest.fixture
def connection(a):
    with connect(a) as connection:
        yield connection


@pytest.fixture
def impatient(a, monkeypatch):
    monkeypatch.setattr(http_protocol, "HEAD_SECONDS", 2)
    monkeypatch.setattr(bodies, "_GRACE_SECONDS", 0.5)


@pytest.fixture
def heads(a, alice, peer):
    """Of the three ways in which a body is read."""
    mine = CHUNKED | {"Authorization": f"Bearer {alice.token}"}
    signed = sign(peer.key, "0.2", peer.name, a.db.clock.now(), b"{}")
    return [
        head("/threads", mine),
        head("/uploads?name=x", mine),
        head("/federation/inbound", signed | {"Transfer-Encoding": "chunked"}),
    ]


def test_a_head_past_64_kib_is_refused_and_smaller_ones_do_not_add_up(connection):
    for _ in range(3):
        connection.sendall(HEALTH + b"Cookie: " + BLOCK * 3 + b"\r\n\r\n")
        assert answer(connection)[0] == 200
    connection.sendall(HEALTH + b"Cookie: " + BLOCK * 4 + b"\r\n\r\n")
    assert answer(connection) == (431, "too_large")


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        (b"GET /", BLOCK),
        (HEALTH + b"Cookie: ", BLOCK),
        (HEALTH, b"A: b\r\n" * 2700),
        (head("/sessions", CHUNKED) + b"0\r\nTrailer: ", BLOCK),
        (b"", (HEALTH + b"\r\n") * 500),
    ],
    ids=["url", "value", "headers", "trailer", "pipeline"],
)
def test_what_never_ends_is_cut_off(a, connection, start, piece):
    connection.sendall(start)
    assert is_cut_off(connection, piece, 1000, pause=0.01)
    assert a.http.get("/healthz").is_success


def test_a_head_that_stalls_is_refused_and_a_silent_connection_closed(a, impatient):
    with connect(a) as silent, connect(a) as stalled:
        stalled.sendall(HEALTH)
        assert answer(stalled) == (408, "request_timeout")
        assert silent.recv(1) == b""


@pytest.mark.parametrize(
    ("start", "drop"),
    [(HEALTH + b"\r\n" + HEALTH + b"A: ", b"x"), (head("/uploads?name=x", CHUNKED), b"1\r\nx\r\n")],
    ids=["second head", "body that was refused"],
)
def test_trickling_buys_no_time(impatient, connection, start, drop):
    connection.sendall(start)
    assert is_cut_off(connection, drop, 300, pause=0.1)


def test_an_event_stream_outlasts_the_limit_on_heads(a, impatient, alice, ann):
    with alice.events() as events:
        with connect(a) as silent:
            assert silent.recv(1) == b""
        ann.write(alice)
        assert any(event["type"] == "thread.created" for event in events)


def test_a_body_of_no_stated_length_is_refused_at_its_limit(a, heads):
    for start, chunks in zip(heads, [1100, 7, 7], strict=True):
        with connect(a) as connection:
            connection.sendall(start + CHUNK * chunks)
            assert answer(connection) == (413, "too_large")


def test_a_strangers_json_is_refused_much_sooner(connection):
    connection.sendall(head("/sessions", CHUNKED) + CHUNK * 5)
    assert answer(connection) == (401, "unauthorized")


def test_a_body_that_stalls_is_refused(a, impatient, heads):
    for start in heads:
        with connect(a) as connection:
            connection.sendall(start + b"1\r\n{\r\n")
            assert answer(connection)[0] == 408


def test_what_is_not_http_gets_a_problem_document(connection):
    connection.sendall(b"EHLO b.test\r\n")
    assert answer(connection) == (400, "malformed_request")
