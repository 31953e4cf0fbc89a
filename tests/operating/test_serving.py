"""`serve` as a process: what it logs, whom it believes, and how it stops."""

import json
import socket

from sqlalchemy import text

from tests.support.domain import PASSWORD
from tests.support.machine import eventually
from tests.support.person import problem


def test_logs_are_json_with_request_ids_and_hold_no_content_or_secret(a, alice, ann, site):
    a.stop()
    tls = ["--port", a.port, "--tls-cert", a.pem, "--tls-key", a.pem]
    server = site.spawn("serve", *tls, log_level="debug", trusted_proxies=["127.0.0.0/8"])
    server.started()
    sign_in = {"address": alice.address, "password": PASSWORD}
    token = a.http.post("/api/v1/sessions", json=sign_in).json()["token"]
    thread = alice.write(ann, "x@gone.test", subject="Zebra", body="Zebra")
    alice.upload("Zebra.txt", b"Zebra")
    missing = alice.http.get("/threads/Zebra?q=Zebra", headers={"X-Forwarded-For": "203.0.113.9"})
    with a.db.transaction() as tx:  # so that an exception quotes it
        summary = tx.scalar(text("SELECT summary FROM threads"))
        tx.execute(text("UPDATE threads SET summary = 'Zebra'"))
    failed = alice.http.get(f"/threads/{thread}")
    with a.db.transaction() as tx:
        tx.execute(text("UPDATE threads SET summary = :summary"), summary=summary)

    [crash] = eventually(lambda: server.lines("request_failed"))
    requests = {line["request_id"]: line for line in server.lines("request")}
    line = requests[missing.headers["x-request-id"]]
    assert (line["status"], line["client"], line["level"]) == (404, "203.0.113.9", "info")
    assert line["route"].endswith("/threads/{thread_id}")
    assert problem(failed) == (500, "server_error", None)
    assert crash["request_id"] == failed.headers["x-request-id"] and crash["stack"]
    for secret in ("Zebra", PASSWORD, token, alice.token, alice.address):
        assert secret not in server.log_file.read_text()


def test_sigterm_answers_what_is_in_flight_and_ends_streams(a, alice, ann, site):
    a.stop()
    server = site.spawn("serve", "--port", a.port, "--tls-cert", a.pem, "--tls-key", a.pem)
    server.started()
    alice.http.get("/nowhere", headers={"X-Forwarded-For": "203.0.113.9"})
    body = json.dumps({"to": [ann.address], "subject": "Last", "body": "Last."}).encode()

    def is_closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", a.port)) != 0

    with connect(a) as slow, ann.events() as events:
        slow.sendall(
            f"POST /api/v1/threads HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {alice.token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
            "Expect: 100-continue\r\n\r\n".encode()
        )
        assert slow.recv(1000).startswith(b"HTTP/1.1 100")
        server.terminate()
        eventually(is_closed)
        assert list(events) == []
        slow.sendall(body)
        assert slow.recv(1000).startswith(b"HTTP/1.1 201")

    assert server.wait() == 0  # with Alice's connection still open, and idle
    seen = [(line["event"], line.get("client")) for line in server.lines()]
    assert seen == [("started", None), ("request", "127.0.0.1"), ("stopped", None)]
    a.start()
    assert [thread["subject"] for thread in ann.threads()] == ["Last"]


def connect(domain):
    plain = socket.create_connection(("127.0.0.1", domain.port), 60)
    return domain.network.tls.wrap_socket(plain, server_hostname="127.0.0.1")


def serial_number(domain):
    with connect(domain) as connection:
        return connection.getpeercert()["serialNumber"]


def test_a_renewed_certificate_is_served_and_a_half_written_one_is_not(network, a):
    first = serial_number(a)
    renewed = network.authority.issue_cert("webmail.a.test", "127.0.0.1")
    whole = renewed.private_key_and_cert_chain_pem.bytes()

    a.pem.write_bytes(whole[:-100])
    assert serial_number(a) == first
    a.pem.unlink()
    assert serial_number(a) == first
    a.pem.write_bytes(whole)
    assert serial_number(a) == serial_number(a) != first


def test_under_the_disk_floor_mail_waits_and_people_still_read_and_tidy(network, a, alice, bob):
    thread = bob.write(alice, body="One")
    junk = alice.write(alice)
    network.drain()
    a.restart(min_free_disk_bytes=1 << 60)

    refused = alice.http.post(f"/threads/{thread}/messages", json={"body": "No"})
    assert problem(refused) == (503, "unavailable", None) and refused.headers["retry-after"]
    assert alice.http.post("/uploads?name=a", content=b"a").status_code == 503
    bob.reply(thread, "Two")
    [job] = eventually(
        lambda: [job for job in bob.domain.admin.get("/queue").json()["items"] if job["attempts"]]
    )
    assert (job["state"], job["error"]) == ("delayed", "server_error")
    sign_in = {"address": alice.address, "password": PASSWORD}
    assert a.http.post("/api/v1/sessions", json=sign_in).status_code == 201
    assert alice.patch(thread, folder="archive")["folder"] == "archive"
    alice.call("POST", "/threads/batch/delete", {"ids": [junk]})
    assert alice.bodies(thread) == ["One"] and alice.threads() == []

    a.restart(min_free_disk_bytes=0)
    network.pass_time(minutes=11)
    network.drain()
    assert alice.bodies(thread) == ["One", "Two"]


def test_an_early_refusal_outlasts_a_body_that_is_still_coming(a, site):
    """Proxies ask to close. Closing on unread data would reset the connection, answer and all."""
    a.stop()
    site.spawn("serve", "--port", a.port).started()
    size = 30_000_000
    head = f"POST /api/v1/sessions HTTP/1.1\r\nConnection: close\r\nContent-Length: {size}\r\n\r\n"

    with socket.create_connection(("127.0.0.1", a.port), timeout=10) as connection:
        connection.sendall(head.encode() + bytes(size))

        assert connection.makefile("rb").read().startswith(b"HTTP/1.1 413")
