import gzip
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from deploy.control import ControlFolder
from deploy.setup import prepare_control_folder
from features.stack.interface import wait_for
from features.stack.proxy import FaultProxy, client_through_proxy

INBOUND = "https://webmail.a.test/api/v1/federation/inbound"
BATCH = "https://webmail.a.test/api/v1/federation/batch"


class Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.headers, body))
        self.send_response(202)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def domain():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def control(tmp_path_factory):
    control = ControlFolder(tmp_path_factory.mktemp("control"))
    prepare_control_folder(control)
    return control


@pytest.fixture(scope="module")
def proxy(start_service, ports, control, domain):
    up, down = f"127.0.0.1:{domain.server_port}", f"127.0.0.1:{ports['example']}"
    options = ["--tls-port", ports["proxy-tls"], "--control", control.path]
    routes = [f"a.test={up}", f"*.peer.test={up}", f"down.test={down}"]
    return FaultProxy(start_service("deploy.fault_proxy", ports["proxy"], *options, *routes))


@pytest.fixture
def client(proxy, ports, control, domain):
    domain.received = []
    with client_through_proxy(f"127.0.0.1:{ports['proxy-tls']}", control.ca_file) as client:
        yield client
    proxy.disarm_all()


def test_a_request_arrives_byte_for_byte_and_is_recorded(client, proxy, domain):
    body = gzip.compress(b"squeezed")
    headers = {"Content-Encoding": "gzip", "X-Federation-Sender": "verbatim.test"}
    assert client.post(INBOUND, content=body, headers=headers).content == body
    [(seen, seen_body)] = domain.received
    assert (seen["Host"], seen["Content-Type"], seen_body) == ("webmail.a.test", None, body)
    [exchange] = proxy.exchanges(sender="verbatim.test")
    assert (exchange.to, exchange.status, exchange.fault) == ("a.test", 202, None)
    assert proxy.exchanges(after=exchange.number) == []


@pytest.mark.parametrize(
    ("host", "status"),
    [("webmail.x.peer.test", 202), ("webmail.gmail.test", 404), ("webmail.down.test", 502)],
)
def test_every_host_has_a_certificate_and_an_answer(client, host, status):
    assert client.post(f"https://{host}/other", content=b"x").status_code == status


def test_a_fault_strikes_only_in_its_scope_and_only_so_often(client, proxy, domain):
    refusal = {"status": 429, "error": "rate_limited", "retry_after": 7}
    fault = proxy.arm("refuse", "a.test", containing="mine", times=1, **refusal)
    assert client.post(INBOUND, content=b"theirs").status_code == 202
    refused = client.post(INBOUND, content=b"mine")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "7")
    assert refused.json()["error"] == "rate_limited"
    assert client.post(INBOUND, content=b"mine").status_code == 202
    assert (proxy.hits(fault), len(domain.received)) == (1, 2)


def test_a_final_refusal_spares_other_stories_in_the_same_batch(client, proxy):
    proxy.arm("refuse", "a.test", containing="mine", status=400, error="schema_violation")
    answer = client.post(BATCH, content=json.dumps({"envelopes": [{"a": "theirs"}, {"a": "mine"}]}))
    assert [result["status"] for result in answer.json()["results"]] == [500, 400]


def test_a_lost_answer_was_delivered(client, proxy, domain):
    proxy.arm("lose_answer", "a.test")
    with pytest.raises(httpx.TransportError):
        client.post(INBOUND, content=b"lost")
    assert [body for _, body in domain.received] == [b"lost"]


def test_a_duplicate_arrives_twice(client, proxy, domain):
    proxy.arm("duplicate", "a.test")
    client.post(INBOUND, content=b"twice")
    assert [body for _, body in domain.received] == [b"twice", b"twice"]
    assert proxy.exchanges(containing="twice")[0].duplicate_status == 202


def test_a_delayed_request_arrives_late(client, proxy):
    proxy.arm("delay", "a.test", seconds=0.3)
    started = time.monotonic()
    assert client.post(INBOUND, content=b"late").status_code == 202
    assert time.monotonic() - started >= 0.3


def test_a_hang_lasts_until_disarmed_and_delivers_nothing(client, proxy, domain):
    fault = proxy.arm("hang", "a.test")
    with ThreadPoolExecutor() as pool:
        hanging = pool.submit(client.post, INBOUND, content=b"held")
        wait_for(lambda: proxy.hits(fault), "the request")
        assert not hanging.done()
        proxy.disarm(fault)
        assert isinstance(hanging.exception(), httpx.TransportError)
    assert domain.received == []


def test_a_misspelt_scope_is_refused_rather_than_matching_everything(proxy):
    with pytest.raises(ValueError, match="contaning"):
        proxy.arm("refuse", "a.test", contaning="mine")
