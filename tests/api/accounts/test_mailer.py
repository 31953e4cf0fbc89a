import asyncio
import ssl
import subprocess
import sys
from contextlib import closing

import aiosmtplib
import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from features.stack.mail import MailSink
from tests.support.inbox import Inbox, token_in
from tests.support.machine import eventually, free_port
from tests.support.stranger import post
from threadpost.accounts.emails import send_email
from threadpost.accounts.links import new_link, withdraw_links
from threadpost.accounts.templates import BUILT_IN, Email
from threadpost.core.clock import HOUR
from threadpost.core.database import Database
from threadpost.core.settings import Settings
from threadpost.outbox.outcomes import Verdict
from threadpost_worker.smtp import Smtp

DAVE = "dave@real.test"
# Not "127.0.0.1" as `mail_url` knows it, so STARTTLS is required, yet the resolver needs no DNS.
SHORT_LOOPBACK = "127.1"


def queue(domain, to=DAVE, address="dave@m.test"):
    """From outside, as a command would, which wakes the Domain's worker."""
    with closing(Database(domain.db.settings)) as db, db.transaction() as tx:
        send_email(tx, to, "reset", address=address, link=new_link(tx, "test", HOUR, 1))


def delayed(domain):
    def find():
        return [job for job in domain.admin.get("/queue").json()["items"] if job["error"]]

    return eventually(find)[0]


def retry(domain):
    domain.admin.post("/queue/retry")


def certified(authority, host):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(host).configure_cert(context)
    return context


def only_postie(server, session, envelope, mechanism, given):
    return AuthResult(success=tuple(given) == (b"postie", b"p@ss/word"), handled=False)


def test_both_parts_carry_the_link_and_peoples_text_stays_text(mailing, inbox):
    queue(mailing, "dävé@real.test", address="<b>&")
    email = inbox.nth("dävé@real.test")
    assert (email["sender"], email["subject"]) == (
        "no-reply@m.test",
        "Reset your password at m.test",
    )
    assert token_in(email["text"], "test") == token_in(email["html"], "test")
    assert "<b>&" in email["text"]
    assert "&lt;b&gt;&amp;" in email["html"]


def test_every_template_has_both_parts():
    assert {one.stem for one in BUILT_IN.glob("*.html")} - {"base"} == {
        one.stem for one in BUILT_IN.glob("*.txt")
    }


def test_email_waits_out_an_outage_and_its_link_is_still_good(network, mailing, inbox):
    inbox.stop()
    queue(mailing)
    job = delayed(mailing)
    assert job["error"] == "mail_server_unreachable"
    assert "/#/" not in str(job)
    network.pass_time(hours=5)
    inbox.start()
    retry(mailing)
    assert post(mailing, "/links/inspect", token=inbox.token(DAVE, "test")).status_code == 200


def test_an_email_whose_link_was_withdrawn_is_not_sent(network, mailing, inbox):
    mailing.restart(worker=False)
    queue(mailing)
    with mailing.db.transaction() as tx:
        withdraw_links(tx, 1, "test")
    mailing.restart()
    network.drain()
    assert inbox.emails == []


def hand_over(inbox, folder, sender="no-reply@m.test", to=DAVE):
    smtp = Smtp(Settings(domain="m.test", data_dir=folder, mail_url=inbox.url))
    return asyncio.run(smtp.send(Email(sender, to, "Hello", "Hello", "<p>Hello</p>")))


def test_only_a_refusal_that_blames_the_recipient_is_final(inbox, tmp_path):
    verdicts = {
        "550 5.1.1 No such user": Verdict.FAILED,
        "556 5.1.10 Null MX": Verdict.FAILED,
        "501 Bad address": Verdict.FAILED,
        "550 relay not permitted": Verdict.RETRY,
        "554 5.7.1 Relaying denied": Verdict.RETRY,
        "550 5.1.0 Sender address rejected": Verdict.RETRY,
        "550 5.4.5 Daily sending limit exceeded": Verdict.RETRY,
    }
    for inbox.refusal, verdict in verdicts.items():
        assert hand_over(inbox, tmp_path).verdict is verdict, inbox.refusal


def test_a_sender_is_written_as_smtp_needs_it(inbox, tmp_path, monkeypatch):
    envelopes = []

    async def take(_server, _session, envelope):
        envelopes.append(envelope)
        return "250 OK"

    monkeypatch.setattr(inbox, "handle_DATA", take)
    hand_over(inbox, tmp_path, "Acme, Inc. <No-Reply@bücher.test>")
    [envelope] = envelopes
    assert (envelope.mail_from, envelope.smtp_utf8) == ("No-Reply@xn--bcher-kva.test", False)
    assert b'From: "Acme, Inc." <No-Reply@xn--bcher-kva.test>' in envelope.content


def test_without_smtputf8_only_a_recipients_address_fails_an_email(inbox, tmp_path, monkeypatch):
    monkeypatch.setattr(aiosmtplib.SMTP, "supports_extension", lambda *_: False)
    assert hand_over(inbox, tmp_path, to="dävé@real.test").verdict is Verdict.FAILED
    assert hand_over(inbox, tmp_path, sender="büro@m.test").verdict is Verdict.LANE_DOWN


def test_a_refusal_that_may_pass_is_retried(mailing, inbox):
    inbox.refusal = "451 4.3.0 Later"
    queue(mailing)
    assert delayed(mailing)["attempts"][0]["status"] == 451
    inbox.refusal = None
    retry(mailing)
    assert inbox.nth(DAVE)


def test_an_unknown_recipient_is_not_retried(mailing, inbox):
    inbox.refusal = "550 5.1.1 No such user"
    queue(mailing)
    eventually(lambda: mailing.admin.get("/queue").json()["items"] == [])
    assert inbox.emails == []


def test_an_operators_template_replaces_ours_and_a_broken_one_loses_nothing(mailing, inbox):
    (mailing.data_dir / "templates").mkdir()
    template = mailing.data_dir / "templates" / "reset.txt"
    template.write_text("Subject: Hallo\n\n{{ lnik }}")
    queue(mailing)
    assert "'lnik' is undefined" in delayed(mailing)["attempts"][0]["detail"]
    template.write_text("\ufeffSubject: Grüße von {{ domain }}\r\n\r\n{{ link }}\r\n")
    retry(mailing)
    assert inbox.nth(DAVE)["subject"] == "Grüße von m.test"
    assert inbox.nth(DAVE)["text"].startswith("https://webmail.m.test/#/test/")


def test_starttls_and_signing_in(network, certificate_authority):
    tls = certified(certificate_authority, SHORT_LOOPBACK)
    with Inbox(tls_context=tls, auth_required=True, authenticator=only_postie) as inbox:
        server = f"{SHORT_LOOPBACK}:{inbox.port}"
        domain = network.add("m.test", mail_url=f"smtp://postie:wrong@{server}")
        queue(domain)
        assert delayed(domain)["attempts"][0]["status"] == 535
        domain.restart(mail_url=f"smtp://postie:p%40ss%2Fword@{server}")
        retry(domain)
        assert inbox.nth(DAVE)


def test_nothing_is_sent_to_a_server_without_starttls(network, inbox):
    domain = network.add("m.test", mail_url=f"smtp://{SHORT_LOOPBACK}:{inbox.port}")
    queue(domain)
    assert "STARTTLS" in delayed(domain)["attempts"][0]["detail"]
    assert inbox.emails == []


def test_tls_from_the_start(network, certificate_authority):
    with Inbox(certified(certificate_authority, "127.0.0.1")) as inbox:
        queue(network.add("m.test", mail_url=f"smtps://127.0.0.1:{inbox.port}"))
        assert inbox.nth(DAVE)


@pytest.mark.parametrize("flaw", ["name", "authority"])
def test_the_certificate_is_checked(network, certificate_authority, flaw):
    flawed = {
        "name": (certificate_authority, "other.test"),
        "authority": (trustme.CA(), "127.0.0.1"),
    }
    with Inbox(certified(*flawed[flaw])) as inbox:
        domain = network.add("m.test", mail_url=f"smtps://127.0.0.1:{inbox.port}")
        queue(domain)
        assert "CERTIFICATE_VERIFY_FAILED" in delayed(domain)["attempts"][0]["detail"]
        assert inbox.emails == []


def test_sns_is_retried_until_it_takes_the_email(network, monkeypatch, request):
    port = free_port()
    sink = MailSink(f"http://127.0.0.1:{port}")
    monkeypatch.setenv("AWS_ENDPOINT_URL", sink.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    domain = network.add("m.test", mail_url="sns://arn:aws:sns:us-east-1:000000000000:mail")
    with monkeypatch.context() as without_keys:
        without_keys.delenv("AWS_ACCESS_KEY_ID")
        without_keys.setenv("AWS_SHARED_CREDENTIALS_FILE", str(domain.data_dir / "none"))
        queue(domain)
        assert "locate credentials" in delayed(domain)["attempts"][0]["detail"]
    ports = [f"--port={port}", f"--smtp-port={free_port()}"]
    process = subprocess.Popen([sys.executable, "-m", "deploy.mail_sink", *ports])
    request.addfinalizer(process.wait)
    request.addfinalizer(process.terminate)
    eventually(lambda: not domain.admin.get("/queue").json()["items"])
    [email] = sink.messages()
    assert (email.via, email.sender, email.to) == ("sns", "no-reply@m.test", [DAVE])
    assert token_in(email.text, "test") == token_in(email.html, "test")


def test_a_recipient_that_would_be_decoded_as_a_header_is_refused(network, mailing, inbox):
    queue(mailing, "=?utf-8?q?dave?=@real.test")
    queue(mailing)
    network.drain()
    assert [email["to"] for email in inbox.emails] == [[DAVE]]


def test_email_outlasts_the_budget_of_a_delivery(network, mailing, inbox):
    inbox.refusal = "451 Later"
    queue(mailing)
    first = delayed(mailing)
    network.pass_time(days=4)
    eventually(lambda: len(delayed(mailing)["attempts"]) > len(first["attempts"]))
    inbox.refusal = None
    retry(mailing)
    inbox.nth(DAVE)
