import asyncio
import datetime
import json
from contextlib import closing

import psycopg
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink

from tests.support.machine import eventually, free_port
from threadpost.admin.doctor.examine import CHECKS, examine
from threadpost.admin.doctor.findings import Site
from threadpost.core.database import Database
from threadpost.peers.keyring import Keyring
from threadpost_cli.mail_check import check_mail
from threadpost_cli.running import reaching_peers


def look(domain, check, **settings):
    """The findings of one check, each as `level: text`."""

    async def run(db):
        async with reaching_peers(db) as (client, directory):
            checks = CHECKS | {"mail": check_mail}
            return await examine(Site(db, client, directory), {check: checks[check]})

    with closing(Database(domain.db.settings.model_copy(update=settings))) as db:
        return "\n".join("{level}: {text}".format(**one) for one in asyncio.run(run(db)))


def test_a_healthy_domain_has_no_fault_and_a_stopped_one_fails(network, a, site, alice, bob):
    alice.write(bob)
    network.drain()
    a.data_dir.chmod(0o700)

    found = json.loads(site.run("doctor", "--json"))["items"]
    assert {one["check"] for one in found} >= {*CHECKS, "mail"}
    warned = {one["check"] for one in found if one["level"] != "ok"}
    assert warned == {"dns", "registrar", "mail", "backup"}
    assert "It agrees with b.test." in str(found)
    a.stop()
    assert site.failure("doctor") == "threadpost: To be mended: certificate, descriptor.\n"


@pytest.mark.parametrize(
    ("name", "days", "trusted", "finding"),
    [
        ("webmail.a.test", 5, True, "warning: It is valid for webmail.a.test, for 5 more days."),
        ("webmail.a.test", -1, True, "fault: certificate has expired"),
        ("a.test", 90, True, "fault: Hostname mismatch"),
        ("webmail.a.test", 90, False, "fault: unable to get local issuer"),
    ],
)
def test_a_bad_certificate_is_named(network, a, name, days, trusted, finding):
    authority = network.authority if trusted else trustme.CA()
    end = datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=days)
    authority.issue_cert(name, not_after=end).private_key_and_cert_chain_pem.write_to_path(a.pem)

    assert look(a, "certificate").startswith(finding)


def test_what_is_wrong_on_the_machine_is_named(network, tmp_path):
    a = network.add("a.test", worker=False)
    a.data_dir.chmod(0o755)
    Keyring(tmp_path).rotate(0)

    assert "fault: No worker is running" in look(a, "worker")
    assert "chmod o-rwx" in look(a, "secrets")
    assert "new mail is refused. Free" in look(a, "storage", min_free_disk_bytes=1 << 60)
    assert "fault: [Errno 20] Not a directory" in look(a, "storage", blob_url="signing.key")
    assert "Restart it" in look(a, "descriptor", max_attachment_bytes=5)
    url = a.db.settings.database_url or f"sqlite:///{a.data_dir}/threadpost.db"
    assert "another key" in look(a, "descriptor", data_dir=tmp_path, database_url=url)


def test_the_skew_is_named_when_a_peer_is_six_minutes_off(network, alice, tmp_path):
    (tmp_path / "ahead").write_text("360")
    alice.write(network.add("b.test", clock_offset_file=tmp_path / "ahead").person("bob"))

    finding = eventually(lambda: (text := look(alice.domain, "clock")).startswith("fault") and text)
    assert finding.startswith("fault: b.test refuses our mail, saying: Date is 36")


def test_the_mail_server_is_tried(a):
    server = Controller(Sink(), "127.0.0.1", free_port(), server_hostname="sink", ready_timeout=60)
    url = f"smtp://127.0.0.1:{server.port}"
    assert look(a, "mail", mail_url=url).startswith("fault: The mail server failed")
    server.start()
    try:
        assert look(a, "mail", mail_url=url).startswith("ok")
    finally:
        server.stop()
    assert look(a, "mail", signup="open").startswith("fault: mail_url is not set")


def test_a_postgres_that_does_not_sync_is_named(new_postgres_database, network):
    url = new_postgres_database()
    a = network.add("a.test", database_url=url)

    assert look(a, "database").startswith("ok")
    with psycopg.connect(url, autocommit=True) as server:
        try:
            server.execute("ALTER SYSTEM SET fsync = off")
            server.execute("SELECT pg_reload_conf()")
            eventually(lambda: "fsync off" in look(a, "database"))
        finally:
            server.execute("ALTER SYSTEM RESET fsync")
            server.execute("SELECT pg_reload_conf()")
