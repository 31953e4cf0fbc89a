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
