"""From a real invitation in the mail sink to a reply, a move, or silence."""

import pytest
from playwright.sync_api import expect

from tests.support.domain import PASSWORD
from tests.support.inbox import Inbox
from tests.support.machine import eventually
from tests.support.registrars import DAVE, Outsider, delivery, kept


@pytest.fixture
def dave():
    with Inbox() as inbox:
        yield Outsider(inbox)


@pytest.fixture
def r(network, dave):
    registrar = network.add("r.test", registrar=True, mail_url=dave.inbox.url)
    network.add_external("gmail.test")
    return registrar


@pytest.fixture
def a(network, r):
    return network.add("a.test", default_registrar=r.name)


@pytest.fixture
def thread(alice):
    return alice.write(DAVE, subject="Harbour permit", body="Due on Friday.")


def test_an_invitation_leads_to_a_reply_that_reaches_the_author(visit, r, alice, dave, thread):
    author = visit(alice, "/inbox")
    author.link("Harbour permit").click()
    expect(author.text("Invitation emailed")).to_be_visible()
    author.check_screen("invited")

    guest = visit(r, dave.link("invitation"))
    expect(guest.text(f"{alice.address} wrote to {DAVE}")).to_be_visible()
    guest.page.reload()  # as if a mail scanner had been there first
    guest.field("Your name").fill("Dave")
    guest.check_screen("invitation")
    guest.field("Password").fill(PASSWORD)
    guest.button("Open my mailbox").click()
    guest.link("Harbour permit").click()
    guest.button("Reply").click()
    guest.field("Message").fill("Signed and sent.")
    guest.button("Send").click()

    expect(author.text("Signed and sent.").last).to_be_visible()
    author.check_screen("invitation-answered")
    assert alice.bodies(thread) == ["Due on Friday.", "Signed and sent."]
    assert [state for _, state, _ in delivery(alice, thread)] == ["delivered"]


def test_moving_the_mail_to_an_account_and_downloading_it(visit, r, b, dave, thread):
    account = dave.open_account(b)
    guest = visit(r, dave.link("invitation"))
    guest.allow(422)
    guest.button("I already have a Threadpost account").click()
    guest.field("Your account").fill(DAVE)
    guest.button("Send the second link").click()
    expect(guest.text("gmail.test runs no Domain")).to_be_visible()
    guest.check_screen("invitation-move")
    guest.field("Your account").fill(account.address)
    guest.button("Send the second link").click()
    expect(guest.heading("Check your email")).to_be_visible()

    stranger = visit(b.person("dana", real_email="dana@gmail.test"), dave.link("claim"))
    stranger.allow(422)
    stranger.button("Move my mail").click()
    expect(stranger.heading("This link did not work")).to_be_visible()
    stranger.check_screen("claim-refused")

    owner = visit(b, dave.link("claim"))
    owner.field("Address").fill(account.address)
    owner.field("Password").fill(PASSWORD)
    owner.button("Sign in").click()
    expect(owner.heading("Move your waiting mail")).to_be_visible()
    owner.check_screen("claim")
    owner.button("Move my mail").click()
    expect(owner.heading("Your mail is on its way")).to_be_visible()
    owner.link("Go to Inbox").click()
    expect(owner.link("Harbour permit")).to_be_visible()

    guest.go(dave.link("waiting-mail"))
    with guest.page.expect_download() as download:
        guest.button("Download").click()
    guest.check_screen("waiting-mail")
    assert "Due on Friday." in download.value.path().read_text()


def test_an_expired_invitation_is_renewed_and_then_declined(visit, network, r, dave, thread):
    link = dave.link("invitation")
    network.pass_time(days=31)
    guest = visit(r, link)
    guest.allow(410)
    expect(guest.heading("This link has expired")).to_be_visible()
    guest.link("Get a new invitation").click()
    guest.field("Email address").fill(DAVE)
    guest.check_screen("invitation-again")
    guest.button("Send it").click()

    guest.go(dave.link("opt-out", 2))
    expect(guest.heading("Hear no more")).to_be_visible()
    guest.check_screen("opt-out")
    assert list(kept(r).values()) == ["waiting"]
    guest.button("Stop all invitations").click()
    expect(guest.heading("You will hear no more")).to_be_visible()
    eventually(lambda: list(kept(r).values()) == ["closed"])
