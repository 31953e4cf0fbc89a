"""A peer that does what a test says: it sends anything, and answers as told."""

import json
import ssl
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from nacl.signing import SigningKey

from deploy.test_peer import envelope as wire
from tests.support.person import addresses_of
from threadpost.protocol.signature import public_key_of, sign

ACCEPTED = 202, {"status": "accepted"}


class ScriptedPeer:
    def __init__(self, network, name):
        self.name, self.key = name, SigningKey.generate()
        self.descriptor = {
            "domain": name,
            "public_key": public_key_of(self.key),
            "versions": ["0.2"],
        }
        self.descriptor_status, self.fetches = 200, 0
        self.received = []
        self._stamp = datetime.now(UTC)
        self.answer = lambda document: ACCEPTED
        self.closing = threading.Event()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        network.authority.issue_cert(f"webmail.{name}").configure_cert(context)
        self._server = ThreadingHTTPServer(("127.0.0.1", network.route(name)), _Handler)
        self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self._server.peer, self._server.handle_error = self, lambda *_: None
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def bodies(self):
        return [one["message"]["body"] for one in self.received if "message" in one]

    def envelope(self, *to, body="Hello", thread_id=None, author="pat", at=None):
        # Each a millisecond past the last, or their order would be left to chance (5.5).
        self._stamp = max(datetime.now(UTC), self._stamp + timedelta(milliseconds=1))
        at, author = at or self._stamp, f"{author}@{self.name}"
        recipients = addresses_of(to)
        members = [author, *recipients]
        thread = wire.thread(thread_id or wire.new_id(at), "Hi", members, is_new=not thread_id)
        return wire.wrap(thread, wire.message(author, body, at), recipients, at)

    def post(self, domain, document, path="inbound", skew=0):
        body = document if isinstance(document, bytes) else json.dumps(document).encode()
        headers = sign(self.key, "0.2", self.name, domain.db.clock.now() + skew, body)
        return domain.http.post(f"/api/v1/federation/{path}", content=body, headers=headers)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        peer = self.server.peer
        peer.fetches += 1
        self._reply(peer.descriptor_status, peer.descriptor)

    def do_POST(self):
        peer = self.server.peer
        document = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        peer.received.append(document)
        self._reply(*peer.answer(document))

    def _reply(self, status, document):
        """A document that is an iterator of bytes is sent until the other side hangs up."""
        self.send_response(status)
        if isinstance(document, dict):
            document = [json.dumps(document).encode()]
            self.send_header("Content-Length", str(len(document[0])))
        self.end_headers()
        self.wfile.writelines(document)

    def log_message(self, *_):
        pass


def verdict(answer):
    return answer.status_code, answer.json().get("error")
