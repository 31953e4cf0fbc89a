"""What `init` offers, and what `doctor` finds."""

import json
import tomllib

import pytest

from tests.support.installation import Installation


@pytest.mark.parametrize(
    ("flags", "advice"), [([], "set registrar = true"), (["--registrar"], "until you set mail_url")]
)
def test_init_offers_to_be_a_registrar_without_prompting(tmp_path, flags, advice):
    printed = Installation(tmp_path / "data").run("init", "acme.test", *flags)
    settings = tomllib.loads((tmp_path / "data" / "threadpost.toml").read_text())
    assert advice in printed and settings["registrar"] is bool(flags)


def findings(domain, **settings):
    done = Installation.of(domain).attempt("doctor", "--json", **settings)
    found = [one for one in json.loads(done.stdout)["items"] if one["check"] == "registrar"]
    return [(one["level"], one["text"]) for one in found]


def test_doctor_finds_a_registrar_that_cannot_email_and_a_peer_that_does_not_list_it(network, r):
    network.add("s.test", registrar=True)
    network.add("t.test", registrar=True, registrar_peers=[r.name])
    assert findings(r, registrar=True, registrar_peers=["s.test", "t.test"]) == [
        ("fault", "This is a Registrar, and its invitations wait. Set mail_url."),
        ("fault", "Ask the operator of s.test to add r.test to registrar_peers."),
        ("ok", "t.test is a peer Registrar."),
    ]


def test_doctor_finds_a_fallback_that_is_no_registrar(r, a, b):
    assert findings(a, default_registrar=r.name, fallback_registrars=[b.name]) == [
        ("ok", "r.test is a Registrar."),
        ("fault", "b.test does not offer `resolve`. Name another Registrar."),
    ]
