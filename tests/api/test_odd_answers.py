"""Answers that are legal, or merely broken, and that a library or a database chokes on."""

from tests.api.accounts.test_mailer import queue
from tests.api.test_delivery import PAT, states
from tests.support.inbox import Inbox
from tests.support.machine import eventually
from tests.support.peer import _Handler
from threadpost.outbox.tables import jobs


def test_a_status_line_in_latin_1_counts_like_any_other(a, alice, peer, monkeypatch):
    monkeypatch.setattr(_Handler, "responses", {200: ("Voilà", ""), 202: ("Accepté", "")})
    assert peer.post(a, peer.envelope(alice)).status_code == 202

    thread = alice.write(PAT)
    eventually(lambda: states(alice, thread) == [("delivered", None)], 20)


def test_a_status_written_as_a_fraction_is_that_status(network, a, alice, peer, capfd):
    peer.descriptor["extensions"] = ["batch"]
    peer.answer = lambda _: (200, {"results": [{"status": 202.0, "body": {}}] * 2})
    a.restart(worker=False)
    threads = [alice.write(PAT), alice.write(PAT)]
    a.restart()
    network.drain()

    assert [states(alice, one) for one in threads] == [[("delivered", None)]] * 2
    assert "turn_failed" not in "".join(capfd.readouterr())


def test_a_mail_servers_refusal_in_latin_1_is_final_like_any_other(network):
    with Inbox() as inbox:
        inbox.refusal = "550 5.1.1 Empfänger unbekannt \0".encode("latin-1")
        domain = network.add("m.test", mail_url=inbox.url)
        queue(domain)

        [job] = eventually(
            lambda: [one for one in finished_jobs(domain) if one.kind == "email"], 20
        )
    assert job.error == "email_refused"


def finished_jobs(domain):
    with domain.db.snapshot() as tx:
        return tx.all(jobs.select().where(jobs.c.finished_at.is_not(None)))
