"""Real nginx, with the shipped recipe, in front of a Domain that people and peers both use."""

import random
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.machine import eventually, free_port, require
from threadpost.core.settings import MIB

RECIPE = Path(__file__).parents[2] / "deploy/recipes/nginx.conf"
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


def configuration(domain, port, folder):
    """Only addresses and paths differ from the recipe."""
    live, recipe = "/etc/letsencrypt/live/webmail.example.org", RECIPE.read_text()
    for old, new in {
        "127.0.0.1:8000": f"127.0.0.1:{domain.port}",
        "http://threadpost": "https://threadpost",  # a test's Domain always speaks TLS
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen [::]:443": "#",
        f"{live}/fullchain.pem": domain.pem,
        f"{live}/privkey.pem": domain.pem,
        "/var/log/nginx": folder,
    }.items():
        assert old in recipe
        recipe = recipe.replace(old, str(new))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    alone = f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
    return f"{alone} http {{ access_log off; {paths}\n{recipe} }}"


@pytest.fixture
def behind_nginx(network, tmp_path):
    require(NGINX, "nginx is not installed")
    domain, port = network.add("a.test", trusted_proxies=["127.0.0.1"]), free_port()
    (tmp_path / "nginx.conf").write_text(configuration(domain, port, tmp_path))
    domain.url = f"https://127.0.0.1:{port}"
    network.routes["webmail.a.test"] = f"127.0.0.1:{port}"
    client = domain.client()

    def answers():
        with suppress(httpx.TransportError):
            return client.get("/healthz").is_success

    with subprocess.Popen([NGINX, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as nginx:
        try:
            eventually(answers)
            yield domain
        finally:
            nginx.kill()


def test_a_25_mib_file_and_a_live_event_stream_pass_through(network, behind_nginx, bob, tmp_path):
    alice, content = behind_nginx.person("alice"), random.Random(25).randbytes(25 * MIB)
    assert alice.http.get("/me").headers["server"].startswith("nginx")
    assert alice.upload("ours.bin", content[::-1])["size"] == 25 * MIB

    with alice.events() as events:
        thread = bob.write(alice, attachments=[bob.upload("theirs.bin", content)["id"]])
        assert next(events)["thread_id"] == thread
    [file] = alice.messages(thread)[0]["attachments"]
    assert alice.http.get(f"/attachments/{file['id']}").content == content
    log = (tmp_path / "threadpost.log").read_text()
    assert "POST 202" in log and "ours.bin" not in log
