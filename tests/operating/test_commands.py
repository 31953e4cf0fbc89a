"""The everyday commands, as real processes."""

import json
import socket

import httpx
import pytest

from tests.support.installation import Installation
from tests.support.machine import eventually
from threadpost.protocol.descriptor import DESCRIPTOR_PATH


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("commands") / "data") as installation:
        assert "webmail.xn--bcher-kva.test.  IN  A" in installation.run("init", "Bücher.test")
        yield installation


def test_a_new_domain_is_private_serves_and_rotates_its_key(new):
    server = new.spawn("serve", "--port", 0)
    url = server.started()["url"] + DESCRIPTOR_PATH
    old = httpx.get(url, trust_env=False).json()["public_key"]
    rotated = new.run("key", "rotate").split()[-1]

    shown = httpx.get(url, trust_env=False).json()
    assert (shown["public_key"], shown["previous_public_keys"]) == (rotated, [old])
    assert [path for path in new.data_dir.iterdir() if path.stat().st_mode & 0o077] == []
    server.terminate()
    assert server.wait() == 0


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["init", "a.test"], {}, "holds a Domain already"),
        (["init", "not a name"], {}, "not a name"),
        (["worker", "--data-dir", "/nowhere"], {}, "Run `threadpost init DOMAIN`"),
        (["worker"], {"database_url": "sqlite:///empty.db"}, "Run `threadpost migrate`"),
        (["worker"], {"blob_url": "ftp://files"}, "s3://bucket/prefix"),
        (["migrate"], {"database_url": "sqlite:///threadpost.toml"}, "not a database"),
        (["migrate"], {"database_url": "postgresql://127.0.0.1:1/mail"}, "Connection refused"),
        (["serve"], {"trusted_proxies": ["localhost"]}, "Setting trusted_proxies"),
        (["serve", "--tls-cert", "no.pem", "--tls-key", "no.pem"], {}, "no certificate and key"),
        (["peer", "refresh", "down.test"], {}, "No descriptor from down.test"),
        (["queue", "drop", 1], {}, "no such job"),
    ],
)
def test_a_failure_is_one_line_that_names_its_cause(new, arguments, settings, cause):
    assert cause in new.failure(*arguments, **settings)


def test_a_port_that_is_taken_is_named(new):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}: Address already in use" in new.failure("serve", "--port", port)


def test_a_lost_key_is_named_and_replaced(a, site):
    site.run("key", "rotate")
    a.stop()
    (a.data_dir / "signing.key").unlink()
    assert "run `threadpost key rotate`" in site.failure("worker")

    site.run("key", "rotate")
    assert site.spawn("worker").started()


def test_peers_are_steered(site, b):
    key = site.run("peer", "refresh", "B.test").split()[-1]
    site.run("peer", "block", "*.spam.test")
    listed = json.loads(site.run("peer", "list", "--json"))["items"]
    rows = [(one["domain"], one["blocked"], one["public_key"]) for one in listed]
    assert rows == [("*.spam.test", True, None), ("b.test", False, key)]

    site.run("peer", "unblock", "*.spam.test")
    site.run("peer", "forget", "b.test")
    assert site.run("peer", "list").splitlines()[1:] == []


def test_the_queue_is_steered_and_a_separate_worker_empties_it(network, a, site, alice, bob):
    a.restart(worker=False)
    stuck = alice.write("eve@down.test")
    alice.write(bob)
    [line] = site.run("queue", "list", "--peer", "down.test").splitlines()[1:]
    assert line.split()[1:5] == ["mail", "down.test", "alice@a.test", "queued"]

    worker = site.spawn("worker")
    eventually(lambda: alice.messages(stuck)[0]["delivery"][0]["state"] == "delayed", 180)
    assert site.run("queue", "retry", "--peer", "down.test") == "Jobs to be tried now: 1.\n"
    site.run("queue", "drop", line.split()[0])
    network.drain()
    assert alice.messages(stuck)[0]["delivery"][0]["state"] == "failed"
    assert len(bob.threads()) == 1
    worker.terminate()
    assert worker.wait() == 0
