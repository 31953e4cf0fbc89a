import time

import pyotp
from playwright.sync_api import expect

from tests.support.domain import PASSWORD


def sign_in(visitor, address, password=PASSWORD):
    visitor.field("Address").fill(address)
    visitor.field("Password").fill(password)
    visitor.press("Enter")


def test_signing_in_and_out(visit, a, alice):
    visitor = visit(a)
    visitor.allow(401)
    sign_in(visitor, " Alice@A.test ", "not her password")
    expect(visitor.page.get_by_role("alert")).to_contain_text("password")
    visitor.check_screen("sign-in")

    sign_in(visitor, " Alice@A.test ")
    expect(visitor.heading("Inbox").first).to_be_visible()

    visitor.page.get_by_role("button", name=alice.address).click()
    visitor.choose("Sign out")
    expect(visitor.heading("Sign in")).to_be_visible()


def test_setting_up_a_second_factor_and_signing_in_with_it(visit, a, alice):
    hers = visit(alice, "/settings/security")
    hers.button("Set up a second factor").click()
    hers.field("Your password").fill(PASSWORD)
    hers.press("Enter")
    app = pyotp.TOTP(hers.dialog.locator("code").inner_text())
    expect(hers.page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    hers.check_screen("second-factor")
    hers.field("Code from the app").fill(app.now())
    hers.press("Enter")
    expect(hers.heading("Your recovery codes")).to_be_visible()
    hers.check_screen("recovery-codes")
    hers.button("I have saved them").click()
    expect(hers.text("On, with 10 recovery codes left.")).to_be_visible()
    hers.check_screen("settings-security")

    elsewhere = visit(a, "/archive")
    elsewhere.allow(401)
    sign_in(elsewhere, "alice")
    expect(elsewhere.field("Code")).to_be_focused()
    elsewhere.check_screen("sign-in-code")
    elsewhere.field("Code").fill(app.at(time.time() + 30))  # a code works only once
    elsewhere.press("Enter")
    expect(elsewhere.text("Nothing is archived")).to_be_visible()
