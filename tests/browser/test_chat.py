from playwright.sync_api import expect

from tests.browser.pictures import harbour_png
from tests.support.chats import bodies, only_chat, say, start


def transcript(visitor):
    return visitor.page.get_by_role("log", name="Messages")


def rows(visitor):
    return visitor.page.get_by_role("list", name="Chats").get_by_role("link")


def write(visitor, text):
    visitor.field("Message").fill(text)
    visitor.press("Enter")


def test_two_domains_chat(visit, alice, bob):
    hers, his = visit(alice, "/chats"), visit(bob, "/chats")
    expect(hers.heading("No chats yet")).to_be_visible()
    hers.press("n")
    hers.field("People").fill(bob.address)
    hers.press("Enter")
    hers.check_screen("chat-new")
    hers.button("Start").click()
    expect(hers.field("Message")).to_be_focused()
    write(hers, "Lunch at <b>noon</b>?")

    expect(rows(his)).to_contain_text("1 unread")
    expect(his.link("Chats 1")).to_be_visible()
    expect(hers.button("Delivered")).to_be_visible()
    rows(his).click()
    expect(transcript(his)).to_contain_text("Lunch at <b>noon</b>?")
    expect(hers.button("Read")).to_be_visible()

    picture = {"name": "harbour.png", "mimeType": "image/png", "buffer": harbour_png()}
    his.page.locator("input[type=file]").set_input_files(picture)
    write(his, "Yes, by the harbour.")
    expect(hers.page.get_by_alt_text("Preview of harbour.png")).to_be_visible()
    expect(transcript(hers)).to_contain_text("Yes, by the harbour.")
    hers.check_screen("chat-direct")


def test_a_group_with_its_members_receipts_and_a_failure(visit, network, alice, ann, bob, peer):
    say(ann, start(ann, alice), "Did you see the forecast?")
    chat = start(alice, ann, name="Harbour crew")
    for person, text in [(alice, "We sail at six."), (ann, "Early!"), (ann, "I will bring tea.")]:
        say(person, chat, text)
    hers = visit(alice, f"/chats/{chat}")
    hers.button("Add people").click()
    hers.field("People").fill(f"{bob.address}, pat@{peer.name}")
    hers.press("Enter")
    hers.button("Add").click()
    expect(transcript(hers)).to_contain_text("peer.test does not offer chat")
    network.drain()

    his = visit(bob, f"/chats/{chat}")
    expect(transcript(his)).to_contain_text("I will bring tea.")
    expect(transcript(his)).not_to_contain_text("does not offer chat")
    write(hers, "Welcome, Bob.")
    hers.button("Read by 1 of 2").last.click()
    expect(hers.dialog).to_contain_text(f"Read by {bob.address}")
    hers.press("Escape")
    hers.check_screen("chat-group")
    hers.button("Members").click()
    expect(hers.dialog.get_by_role("listitem")).to_have_count(3)
    hers.press("Escape")

    his.button("More").click()
    his.choose("Leave")
    his.button("Leave").click()
    expect(his.text("You have left this group")).to_be_visible()
    expect(transcript(hers)).to_contain_text(f"{bob.address} left")
    hers.go("/chats")
    hers.check_screen("chat-list")


def test_keys_search_hiding_and_a_send_that_fails(visit, alice, ann):
    say(ann, start(ann, alice, name="Tides"), "High water is at six")
    direct = start(ann, alice)
    say(ann, direct, "Coffee?")
    hers = visit(alice, "/inbox")
    expect(hers.link("Chats 2")).to_be_visible()
    hers.press("g", "c")
    expect(rows(hers)).to_have_count(2)
    hers.press("j", "j", "Enter")
    expect(transcript(hers)).to_contain_text("High water")
    hers.press("e")
    expect(rows(hers)).to_have_count(1)
    assert only_chat(alice, folder="hidden")["name"] == "Tides"
    hers.press("/")
    hers.type("water")
    expect(rows(hers)).to_contain_text("High water")

    hers.go(f"/chats/{direct}")
    expect(transcript(hers)).to_contain_text("Coffee?")
    hers.allow("ERR_FAILED")
    # The server takes the message, and its answer is lost.
    hers.page.route("**/messages", lambda route: (route.fetch(), route.abort()), times=1)
    write(hers, "Please")
    expect(hers.page.get_by_role("alert").filter(has_text="cannot be reached")).to_be_visible()
    expect(hers.field("Message")).to_have_value("Please")
    for text in ("", "Black", "No sugar"):
        hers.type(text)
        hers.press("Enter")
    expect(transcript(hers)).to_contain_text("No sugar")
    assert bodies(ann, direct) == ["Coffee?", "Please", "Black", "No sugar"]


def test_a_chat_keeps_its_files_and_what_failed_is_not_sent_twice(visit, alice, ann):
    direct, group = start(ann, alice), start(ann, alice, name="Tides")
    say(ann, direct, "Coffee?")
    hers = visit(alice, f"/chats/{direct}")
    hers.allow("ERR_FAILED")
    hers.page.route("**/messages", lambda route: (route.fetch(), route.abort()), times=1)
    write(hers, "Please")
    expect(hers.page.get_by_role("alert").filter(has_text="cannot be reached")).to_be_visible()
    write(hers, "Please\nBlack")
    expect(transcript(hers)).to_contain_text("Black")
    assert bodies(ann, direct) == ["Coffee?", "Please", "Black"]

    hers.allow(422)
    hers.page.route("**/messages", lambda route: (route.fetch(), route.abort()), times=1)
    write(hers, "At tne")
    expect(hers.page.get_by_role("alert").filter(has_text="cannot be reached")).to_be_visible()
    write(hers, "At ten")
    expect(hers.page.get_by_role("alert").filter(has_text="sent already")).to_be_visible()
    assert bodies(ann, direct)[3:] == ["At tne"]
    hers.press("Enter")
    expect(transcript(hers)).to_contain_text("At ten")

    menu = {"name": "menu.txt", "mimeType": "text/plain", "buffer": b"Soup"}
    hers.page.locator("input[type=file]").set_input_files(menu)
    hers.go(f"/chats/{group}")
    expect(hers.heading("Tides")).to_be_visible()
    expect(hers.button("Remove menu.txt")).to_be_hidden()
    hers.go(f"/chats/{direct}")
    expect(hers.button("Remove menu.txt")).to_be_visible()


def test_a_search_opens_a_chat_at_its_match(visit, alice, ann):
    chat = start(ann, alice)
    for text in ["The key is under the mat", *(f"Line {number}" for number in range(60))]:
        say(ann, chat, text)
    hers = visit(alice, "/chats")
    hers.field("Search chats").fill("key")
    rows(hers).filter(has_text="under the mat").click()
    expect(transcript(hers).get_by_text("under the mat")).to_be_in_viewport()
