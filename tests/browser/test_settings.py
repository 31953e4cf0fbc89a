from playwright.sync_api import expect

from tests.support.domain import PASSWORD


def test_name_appearance_password_sessions_tokens_and_blocks(visit, a, alice, bob):
    hers = visit(alice, "/settings")
    hers.field("Name").fill("Alice Moreau")
    hers.button("Save").click()
    expect(hers.page.get_by_role("navigation", name="Main")).to_contain_text("Alice Moreau")
    hers.check_screen("settings-general")
    hers.field("Appearance").select_option("Dark")
    hers.page.reload()
    expect(hers.page.locator("html")).to_have_css("color-scheme", "dark")
    hers.field("Appearance").select_option("Same as this device")

    credentials = {"address": alice.address, "password": PASSWORD}
    other = a.client(token=a.http.post("/api/v1/sessions", json=credentials).json()["token"])
    hers.link("Sessions").click()
    expect(hers.text("This one")).to_be_visible()
    hers.check_screen("settings-sessions")
    hers.button("Sign out").click()
    expect(hers.button("Sign out")).to_be_hidden()
    assert other.get("/api/v1/me").status_code == 401

    hers.link("API tokens").click()
    hers.button("New token").click()
    hers.field("Name").fill("Backup script")
    hers.field("Your password").fill(PASSWORD)
    hers.check_screen("new-token")
    hers.button("Create").click()
    script = a.client(token=hers.dialog.locator("code").inner_text())
    assert script.get("/api/v1/threads").is_success
    hers.press("Escape")
    expect(hers.text("Backup script")).to_be_visible()
    hers.check_screen("settings-tokens")
    hers.button("Revoke").click()
    hers.dialog.get_by_role("button", name="Revoke").click()
    expect(hers.text("No tokens.")).to_be_visible()
    assert script.get("/api/v1/threads").status_code == 401

    hers.link("Blocked").click()
    hers.field("Address or Domain").fill("B.test")
    hers.press("Enter")
    expect(hers.text("Everyone at b.test")).to_be_visible()
    hers.check_screen("settings-blocked")
    bob.write(alice)
    expect(hers.link("Spam")).to_have_text("Spam1")
    hers.button("Unblock").click()
    expect(hers.text("Nobody is blocked.")).to_be_visible()

    hers.link("Security").click()
    hers.field("Current password").fill(PASSWORD)
    hers.field("New password").fill("an altogether new one")
    hers.press("Enter")
    expect(hers.toast).to_contain_text("Password changed")
    renewed = credentials | {"password": "an altogether new one"}
    assert a.http.post("/api/v1/sessions", json=renewed).status_code == 201
