"""What HTTP allows a peer's server to do, and what our client must not do in return."""

import gzip
import json

from tests.support import peer as scripted
from tests.support.deliveries import delivery
from tests.support.machine import eventually
from threadpost.core.settings import MIB

PAT = "pat@peer.test"


def answer(handler, status, body=b"", **headers):
    handler.send_response(status)
    for name, value in {"Content_Length": len(body), **headers}.items():
        handler.send_header(name.replace("_", "-"), value)
    handler.end_headers()
    handler.wfile.write(body)


def test_a_server_that_compresses_unless_told_not_to_is_still_a_domain(alice, peer, monkeypatch):
    def describe(handler):
        body = json.dumps(peer.descriptor).encode()
        if handler.headers["Accept-Encoding"] == "identity":
            answer(handler, 200, body)
        else:
            answer(handler, 200, gzip.compress(body), Content_Encoding="gzip")

    monkeypatch.setattr(scripted._Handler, "do_GET", describe)
    thread = alice.write(PAT)

    eventually(lambda: delivery(alice, thread) == ("delivered", None))


def test_no_redirect_and_no_proxy_of_the_environment_is_followed(network, alice, peer, monkeypatch):
    paths = []

    def redirect(handler):
        paths.append(handler.path)
        handler.rfile.read(int(handler.headers["Content-Length"]))
        answer(handler, 307, Location="/elsewhere")

    monkeypatch.setenv("HTTPS_PROXY", f"http://{network.routes['*']}")
    monkeypatch.setattr(scripted._Handler, "do_POST", redirect)
    thread = alice.write(PAT)

    eventually(lambda: delivery(alice, thread) == ("delayed", "http_307"))
    assert set(paths) == {"/api/v1/federation/inbound"}


def test_a_refusal_is_heard_before_a_large_body_is_sent(alice, peer, monkeypatch):
    def refuse(handler):
        answer(handler, 403, b'{"error": "peer_not_allowed"}')
        peer.closing.wait()

    monkeypatch.setattr(scripted._Handler, "do_POST", refuse)
    thread = alice.write(PAT, attachments=[alice.upload("large", bytes(7 * MIB))["id"]])

    eventually(lambda: delivery(alice, thread) == ("failed", "peer_not_allowed"))
