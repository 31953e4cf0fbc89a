"""The screens that an emailed or printed link leads to."""

import re

import pytest
from aiosmtpd.controller import Controller
from playwright.sync_api import expect

from deploy.mail_sink import Sink
from tests.support.domain import PASSWORD
from tests.support.machine import eventually, free_port
from threadpost.accounts.links import issue_url, new_link

REAL = "alice@home.test"


@pytest.fixture
def smtp():
    server = Controller(Sink(), "127.0.0.1", free_port(), server_hostname="sink", ready_timeout=60)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def a(network, smtp):
    return network.add("a.test", signup="open", mail_url=f"smtp://127.0.0.1:{smtp.port}")


def emailed_link(smtp, to, purpose):
    def find():
        texts = " ".join(email["text"] for email in smtp.handler.emails if email["to"] == [to])
        return re.findall(rf"https://\S+/#/{purpose}/\w+", texts)

    return eventually(find)[-1]


def test_signing_up_and_then_opening_the_used_link(visit, a, smtp):
    visitor = visit(a)
    visitor.link("Create an account").click()
    visitor.field("Your name").fill("Nina Okafor")
    visitor.field("New address").fill("Nina")
    visitor.field("Real address").fill("nina@home.test")
    visitor.check_screen("sign-up")
    visitor.button("Continue").click()
    expect(visitor.heading("Check your email")).to_be_visible()
    visitor.check_screen("check-email")

    link = emailed_link(smtp, "nina@home.test", "signup")
    visitor.go(link)
    expect(visitor.button("Create account")).to_be_visible()
    visitor.page.reload()  # as a mail scanner would have opened it first
    visitor.field("Password").fill(PASSWORD)
    visitor.check_screen("finish-sign-up")
    visitor.button("Create account").click()
    expect(visitor.page.get_by_role("button", name="nina@a.test")).to_be_visible()

    visitor.allow(410)
    visitor.go(link)
    expect(visitor.heading("This link has been used")).to_be_visible()
    visitor.check_screen("used-link")


def test_a_reset_link_that_is_mistyped_or_expired_leads_to_one_that_works(visit, network, a, smtp):
    a.person("alice", real_email=REAL)
    visitor = visit(a)
    visitor.allow(404, 410)

    def ask():
        smtp.handler.emails.clear()
        visitor.field("Address").fill(REAL)
        visitor.button("Send the link").click()
        expect(visitor.heading("Check your email")).to_be_visible()
        return emailed_link(smtp, REAL, "reset")

    visitor.link("Forgot your password?").click()
    expect(visitor.heading("Reset your password")).to_be_visible()
    visitor.check_screen("forgot-password")
    link = ask()
    visitor.go(link[:-3])
    expect(visitor.heading("This link is not recognized")).to_be_visible()
    visitor.go(link.replace("/reset/", "/rest/"))
    expect(visitor.heading("There is no such page")).to_be_visible()

    visitor.go(f"{link}.")
    visitor.field("New password").fill("too late for this")
    network.pass_time(days=2)
    visitor.button("Save and sign in").click()
    expect(visitor.heading("This link has expired")).to_be_visible()
    visitor.check_screen("expired-link")
    visitor.link("Get a new link").click()

    visitor.go(ask())
    visitor.field("New password").fill("remembered this time")
    visitor.button("Save and sign in").click()
    expect(visitor.text("You are all caught up")).to_be_visible()


def test_a_set_up_link_chooses_a_password_and_signs_in(visit, a, alice):
    with a.db.transaction() as tx:
        link = issue_url(tx, new_link(tx, "setup", 3600_000, alice.account.id).id)
    visitor = visit(a, link)
    expect(visitor.heading("Welcome to Threadpost")).to_be_visible()
    visitor.check_screen("set-up")
    visitor.field("New password").fill("chosen by herself")
    visitor.press("Enter")
    expect(visitor.text("You are all caught up")).to_be_visible()


def test_confirming_a_real_address_and_turning_notifications_off(
    visit, network, a, smtp, alice, ann
):
    hers = visit(alice, "/settings/notifications")
    hers.button("Add an address").click()
    hers.field("Real address").fill(REAL)
    hers.field("Your password").fill(PASSWORD)
    hers.button("Send the link").click()
    expect(hers.text(f"Open the link that we sent to {REAL}")).to_be_visible()

    phone = visit(a, emailed_link(smtp, REAL, "real-email"))
    phone.field("Your password").fill(PASSWORD)
    phone.button("Confirm").click()
    expect(phone.heading("Address confirmed")).to_be_visible()
    hers.page.reload()
    switch = hers.page.get_by_role("checkbox", name="Email me about new mail")
    expect(switch).to_be_checked()
    hers.check_screen("settings-notifications")

    ann.write(alice)
    network.pass_time(hours=2)
    phone.go(emailed_link(smtp, REAL, "unsubscribe"))
    phone.button("Turn them off").click()
    expect(phone.heading("Notifications are off")).to_be_visible()
    hers.page.reload()
    expect(switch).not_to_be_checked()
    switch.check()
    eventually(lambda: alice.get("/me/real-email")["notifications"])
