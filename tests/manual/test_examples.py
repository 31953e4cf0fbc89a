"""The manual's examples, run as they are written. Only places and passwords are swapped.

Lines that need root or change the machine, such as `apt` and `systemctl`, are never run.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import pytest
import typer

from deploy import cast
from tests.support import chats
from tests.support.domain import PASSWORD
from tests.support.installation import Installation
from tests.support.letters import letter, mbox
from tests.support.machine import eventually
from threadpost.accounts.spreadsheet import read_spreadsheet
from threadpost.core.settings import Settings, read_settings
from threadpost.protocol.envelope import MailEnvelope
from threadpost.protocol.wire import read_json, read_model
from threadpost_cli.main import app

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROSE = [page for page in PAGES if page.name not in ("commands.md", "protocol.md")]

# An event stream never ends, so it is read up to its first id.
FOLLOW = """follow() { grep -m 1 '^id: ' <(curl -N --silent "$@" 2>&1); }\n"""


def blocks(language, *names):
    pages = [page for page in PAGES if page.stem in names or not names]
    fenced = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
    found = (one for page in pages for one in fenced.findall(page.read_text()))
    return [block for its_language, block in found if (its_language or "sh") == language]


def lines(program, *names):
    text = "".join(blocks("sh", *names))
    return re.findall(rf"^{program} [^#&\n]*", text, re.MULTILINE)


def swapped(text, swaps):
    return re.sub("|".join(map(re.escape, swaps)), lambda old: str(swaps[old[0]]), text)


@pytest.fixture
def shell(tmp_path, network):
    """Runs a script in which curl reaches only the given ports, and fails on any refusal."""

    def run(script, ports, **variables):
        routes = [f"{known}:127.0.0.1:{port}" for known, port in ports.items()]
        options = ["fail-with-body", f"cacert = {network.ca_file}", "proto-default = https"]
        options += [f'connect-to = "{one}"' for one in [*routes, f"::{network.routes['*']}"]]
        (tmp_path / ".curlrc").write_text("\n".join([*options, ""]))
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", FOLLOW + script.replace("curl -N", "follow")],
            env={"PATH": os.environ["PATH"], "CURL_HOME": str(tmp_path), **variables},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, script + done.stdout + done.stderr
        return done.stdout

    return run


def test_the_readme_sends_a_message_between_two_domains(network, shell):
    home, away = (network.add(one.name) for one in cast.DOMAINS[:2])
    home.person(cast.DOMAINS[0].people[0].lower())
    reader = away.person(cast.DOMAINS[1].people[0].lower())
    ports = {f":{one.port}": network.route(one.name) for one in cast.DOMAINS[:2]}
    [script] = [block for block in blocks("sh", "README") if "curl" in block]

    shell(swapped(script, {cast.PASSWORD: PASSWORD, "localhost": "127.0.0.1"}), ports)

    assert [thread["subject"] for thread in eventually(reader.threads)] == ["Hello"]


def test_the_calls_for_authors_of_clients_succeed(network, shell):
    acme, other = network.add("acme.test"), network.add("other.test")
    ann, bob, far_bob = acme.person("ann"), acme.person("bob"), other.person("bob")
    api, chat = "https://webmail.acme.test/api/v1", chats.start(ann, bob)
    variables = dict.fromkeys(["token", "TOKEN", "SESSION"], ann.token)
    variables |= {
        "api": api,
        "API": api,
        "URL": api.removesuffix("/api/v1"),
        "ID": chat,
        "chat": chat,
    }
    variables["AUTH"] = f"Authorization: Bearer {ann.token}"
    pages = {page.stem for page in PROSE} - {"README", "operating"}

    for script in (block for block in blocks("sh", *pages) if block.startswith(("curl", "api="))):
        shell(swapped(script, {"…": PASSWORD}), {"webmail.acme.test:443": acme.port}, **variables)

    assert [thread["subject"] for thread in eventually(far_bob.threads)] == ["Permit"]
    assert chats.bodies(bob, chat) == ["Lunch?"]
    assert bob.items("/meetings", **{"from": "2027-03-22", "to": "2027-03-23"})
    assert [token["name"] for token in ann.items("/tokens")] == ["alerts"]


def test_the_readme_runs_a_domain(tmp_path, network, monkeypatch):
    monkeypatch.chdir(tmp_path)
    certificate = network.authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path("fullchain.pem")
    certificate.private_key_pem.write_to_path("privkey.pem")
    swaps = {"0.0.0.0": "127.0.0.1", "443": 0}
    *setup, serve = (shlex.split(swapped(one, swaps))[1:] for one in lines("threadpost", "README"))

    with Installation(tmp_path / "data") as site:
        for arguments in setup:
            site.run(*arguments)
        url = site.spawn(*serve).started()["url"]
        assert httpx.get(f"{url}/healthz", verify=network.tls, trust_env=False).is_success


def test_an_operator_sets_up_imports_backs_up_and_restores(tmp_path, shell, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, backups = tmp_path / "data", tmp_path / "backups"
    backups.mkdir()
    Path("takeout.mbox").write_bytes(mbox(letter(1, Subject="Permit")))
    swaps = {"/var/lib/threadpost": data, "/var/backups/threadpost": backups}
    swaps |= {"/tmp/drill": tmp_path / "drill", "alice@acme.test": "you@example.org"}

    def follow(page):
        for line in lines("threadpost", page):
            site.run(*shlex.split(swapped(line, swaps))[1:])

    with Installation(data) as site:
        follow("operating")
        follow("import")
        assert "Permit" in Path("alice.mbox").read_text()

        server = site.spawn("serve", "--port", 0)
        port = httpx.URL(server.started()["admin_url"]).port
        [ask] = lines("curl", "operating")
        assert '"items"' in shell(swapped(ask, swaps), {":9000": port})
        server.kill()

        shutil.rmtree(data)
        [backup] = backups.iterdir()
        swaps |= {"FILE": backup, "example.org-20270102T030000Z.zip": backup.name}
        follow("backups")
        assert (tmp_path / "drill/signing.key").read_text() == (data / "signing.key").read_text()


@pytest.mark.parametrize("line", sorted(set(lines("threadpost"))))
def test_a_command_line_is_understood(line, monkeypatch):
    """Also those that cannot be run here, since they need a public name or another server."""
    monkeypatch.setenv("THREADPOST_DATA_DIR", "")  # parsing --data-dir sets it
    command, (_, *words) = typer.main.get_command(app), shlex.split(line)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    command.make_context("threadpost", words)


def test_every_route_that_is_named_exists(a):
    public, admin = a.http.get("/openapi.json"), a.admin.get(a.admin.base_url.join("/openapi.json"))
    routes = [
        (method.upper(), re.sub(r"{.*?}", "{}", path))
        for document in (public, admin)
        for path, methods in document.json()["paths"].items()
        for method in methods
    ]
    routes.append(("GET", "/healthz"))
    named = re.compile(r"`(GET|POST|PUT|PATCH|DELETE) …?(/[^`? ]*)")
    unknown = [
        f"{page.name}: {method} {tail}"
        for page in PROSE
        for method, tail in named.findall(page.read_text())
        if not any(
            m == method and path.endswith(re.sub(r"{.*?}", "{}", tail)) for m, path in routes
        )
    ]
    assert unknown == []


def test_every_setting_that_is_shown_is_accepted(tmp_path):
    for line in "".join(blocks("toml")).splitlines():
        values = tomllib.loads(line)
        assert values.keys() <= Settings.model_fields.keys()
        read_settings(tmp_path, {"domain": "acme.test"} | values)


def test_the_envelope_is_valid():
    [envelope] = blocks("json", "protocol")
    assert read_model(MailEnvelope, read_json(envelope.encode())).is_first


def test_the_csv_file_is_read(tmp_path):
    [table] = blocks("csv")
    (tmp_path / "people.csv").write_text(table)
    people = read_spreadsheet(tmp_path / "people.csv").people.values()
    assert [person.name for person in people] == ["Bob Baker", "Chen, Carol"]


def test_the_story_and_the_new_steps_fit_the_real_ones(tmp_path):
    [story], [steps] = blocks("gherkin"), blocks("python", "stories")
    shutil.copytree(ROOT / "features/steps", tmp_path / "steps")
    (tmp_path / "steps/example.py").write_text(steps)
    (tmp_path / "example.feature").write_text(f'Feature: F\n{story}  When Bob stars "Survey"\n')
    command = [sys.executable, "-m", "behave", "--dry-run", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
