"""No test here uses the mouse."""

from playwright.sync_api import expect

from tests.support.machine import eventually


def test_reading_filing_and_replying(visit, alice, ann):
    oldest, middle, newest = (ann.write(alice, subject=it) for it in ("Oldest", "Middle", "Newest"))
    hers = visit(alice)
    expect(hers.rows).to_have_count(3)

    hers.press("j", "s", "j", "e")
    eventually(lambda: alice.thread(newest)["starred"])
    eventually(lambda: alice.thread(middle)["folder"] == "archive")
    expect(hers.link("Oldest")).to_be_focused()
    hers.press("z")
    expect(hers.rows).to_have_count(3)

    hers.press("Enter")
    expect(hers.heading("Oldest")).to_be_visible()
    hers.press("r")
    expect(hers.field("Message")).to_be_focused()
    hers.type("just keys, e and # too")
    hers.press("Control+Enter")
    eventually(lambda: ann.bodies(oldest)[-1] == "just keys, e and # too")
    expect(hers.button("Reply")).to_be_focused()

    hers.press("m")
    eventually(lambda: alice.thread(oldest)["muted"])
    expect(hers.rows).to_have_count(2)
    hers.press("*", "a", "v")
    expect(hers.page.get_by_role("menuitem", name="Inbox")).to_be_focused()
    hers.press("ArrowUp", "Enter")
    eventually(lambda: len(alice.threads("trash")) == 2)
    hers.press("g", "a")
    expect(hers.rows).to_contain_text(["Oldest"])

    hers.press("?")
    expect(hers.dialog).to_contain_text("Report spam")
    hers.check_screen("shortcuts")
    hers.press("Escape", "/")
    expect(hers.field("Search mail")).to_be_focused()


def test_writing_with_a_completed_address_and_formatting(visit, alice, bob):
    alice.write(bob, subject="Earlier")
    hers = visit(alice)
    expect(hers.rows).to_have_count(1)
    hers.press("c")
    expect(hers.field("To")).to_be_focused()
    hers.type("bo")
    expect(hers.page.get_by_role("option")).to_contain_text("On Threadpost")
    hers.check_screen("completion")
    hers.press("Enter", "Tab")
    hers.type("By keys")
    hers.press("Tab")
    hers.type("Plain, then ")
    hers.press("Control+b")
    hers.type("bold")
    hers.press("Control+Enter")

    thread = eventually(lambda: [it for it in bob.threads() if it["subject"] == "By keys"])[0]
    [message] = bob.messages(thread["id"])
    assert message["body"] == "Plain, then bold"
    assert "<b>bold</b>" in message["body_html"]
