"""Two people on two Domains, each in their own browser."""

import re

from playwright.sync_api import expect

from tests.browser.pictures import harbour_png


def test_writing_replying_inviting_searching_and_leaving(visit, alice, ann, bob, tmp_path):
    hers, his = visit(alice), visit(bob)
    expect(his.text("You are all caught up")).to_be_visible()
    his.check_screen("empty-inbox")

    hers.button("Compose").click()
    hers.field("To").fill("Bob <BOB@b.test>")
    hers.field("Subject").fill("Harbour permit")
    hers.field("Message").fill("The berth is ours from Friday.")
    expect(hers.page.get_by_role("img", name="On Threadpost")).to_be_visible()
    hers.check_screen("compose")
    hers.button("Send").click()

    expect(his.page).to_have_title("(1) Inbox · Threadpost")
    his.link("Harbour permit").click()
    expect(his.reader).to_contain_text("The berth is ours from Friday.")
    expect(his.page).to_have_title("Harbour permit · Threadpost")
    hers.link("Harbour permit").click()
    expect(hers.reader).to_contain_text("Delivered to bob@b.test")

    picture = tmp_path / "mooring plan.png"
    picture.write_bytes(harbour_png())
    his.button("Reply").click()
    his.field("Message").fill("Here is the mooring plan.")
    with his.page.expect_file_chooser() as chooser:
        his.button("Attach files").click()
    chooser.value.set_files(picture)
    his.check_screen("reply")
    his.button("Send").click()

    preview = hers.page.get_by_alt_text("Preview of mooring plan.png")
    expect(preview).to_have_js_property("naturalWidth", 480)
    with hers.page.expect_download() as download:
        hers.page.get_by_title("Download mooring plan.png").click()
    assert download.value.path().read_bytes() == picture.read_bytes()

    his.button("Invite").click()
    expect(his.dialog).to_contain_text("They will see the whole thread")
    his.field("People to invite").fill("ann@a.test")
    his.check_screen("invite")
    his.dialog.get_by_role("button", name="Invite").click()
    expect(hers.reader).to_contain_text("bob@b.test invited ann@a.test")
    hers.reader.get_by_text("a.test, b.test").click()
    expect(hers.reader.get_by_role("listitem").filter(has_text="ann@a.test")).to_be_visible()
    hers.check_screen("thread")

    alice.write(ann, subject="Lunch")
    newcomer = visit(ann)
    expect(newcomer.rows).to_have_count(2)
    newcomer.field("Search mail").fill("MOORING from:bob has:attachment")
    newcomer.press("Enter")
    expect(newcomer.rows).to_have_text([re.compile("Harbour permit")])
    newcomer.link("Harbour permit").click()
    expect(newcomer.reader).to_contain_text("The berth is ours from Friday.")

    his.button("More").click()
    his.choose("Leave thread…")
    his.button("Leave").click()
    expect(his.reader).to_contain_text("You have left this thread")
    expect(his.button("Reply")).to_be_hidden()
    expect(hers.reader).to_contain_text("bob@b.test left")


def test_a_failed_delivery_names_the_recipient_and_the_reason(visit, alice, bob):
    thread = alice.write(bob, "nobody@b.test")
    hers = visit(alice, f"/inbox/{thread}")
    expect(hers.reader).to_contain_text("Not delivered to nobody@b.test: nobody has that address")
    expect(hers.reader).to_contain_text("Delivered to bob@b.test")
    hers.check_screen("undelivered")


def test_a_long_thread_opens_at_its_end_and_reaches_its_start(visit, alice, ann):
    thread = ann.write(alice, body="The very first")
    for number in range(55):
        ann.reply(thread, f"Reply {number}")
    alice.patch(thread, unread=False)
    hers = visit(alice, f"/inbox/{thread}")
    expect(hers.reader.locator(".text-body")).to_have_text(["Reply 54"])
    expect(hers.reader.locator(".text-body")).to_be_in_viewport()
    hers.button("Show earlier messages").click()
    expect(hers.reader.locator(".message")).to_have_count(56)
    expect(hers.reader.locator(".message").first).to_contain_text("The very first")
