import re

from playwright.sync_api import expect

from tests.support.machine import eventually


def subjects(visitor):
    return visitor.rows.locator(".subject")


def test_scrolling_reaches_every_thread_and_all_can_be_archived_and_brought_back(visit, alice, ann):
    for number in range(60):
        ann.write(alice, subject=f"Notice {number}")
    hers = visit(alice)
    expect(hers.rows).to_have_count(50)
    hers.rows.last.scroll_into_view_if_needed()
    expect(hers.rows).to_have_count(60)

    hers.field("Select all").check()
    hers.check_screen("selection")
    hers.button("Archive").click()
    expect(hers.text("You are all caught up")).to_be_visible()
    hers.button("Undo").hover()
    eventually(lambda: alice.counts()["archive"] == (60, 60))
    hers.button("Undo").click()
    expect(hers.page).to_have_title("(60) Inbox · Threadpost")


def test_labelling_snoozing_and_deleting(visit, network, alice, ann):
    thread = ann.write(alice, subject="Tide tables")
    hers = visit(alice, f"/inbox/{thread}")
    hers.button("Label").click()
    hers.choose("New label…")
    hers.field("Name").fill("Boats / 2027")
    hers.check_screen("new-label")
    hers.button("Create").click()
    hers.page.get_by_role("navigation").get_by_role("link", name="Boats / 2027").click()
    expect(hers.heading("Boats / 2027").first).to_be_visible()
    expect(subjects(hers)).to_have_text(["Tide tables"])

    hers.go(f"/inbox/{thread}")
    hers.button("Snooze").click()
    expect(hers.page.get_by_role("menu")).to_be_visible()
    hers.check_screen("snooze")
    hers.choose("Tomorrow morning")
    expect(hers.text("You are all caught up")).to_be_visible()
    eventually(lambda: alice.threads("snoozed"))
    network.pass_time(days=2)
    hers.link("Tide tables").click()

    hers.button("Move to Trash").click()
    hers.link("Trash").click()
    hers.button("Empty Trash").click()
    hers.button("Delete forever").click()
    expect(hers.text("Trash is empty")).to_be_visible()
    hers.allow(404)
    hers.go(f"/inbox/{thread}")
    expect(hers.text("This thread is not here")).to_be_visible()
    hers.check_screen("missing-thread")


def test_urls_survive_reload_and_back(visit, alice, ann):
    ann.write(alice, subject="バッタと鈴虫 50%/50%")
    ann.write(alice, subject="Something else")
    hers = visit(alice)
    hers.button("Search operators").click()
    hers.check_screen("search-help")
    hers.choose("subject:")
    hers.type("鈴虫 50%/")
    hers.press("Enter")
    expect(hers.rows).to_have_count(1)
    hers.link("バッタと鈴虫").click()

    hers.page.reload()
    expect(hers.reader).to_contain_text("Due on Friday.")
    expect(hers.field("Search mail")).to_have_value("subject:鈴虫 50%/")
    hers.page.go_back()
    expect(hers.text("No thread is open")).to_be_visible()
    hers.page.go_back()
    expect(hers.rows).to_have_count(2)


def test_a_phone_shows_one_pane_at_a_time(visit, alice, ann):
    ann.write(alice, subject="Tide tables")
    hers = visit(alice, viewport={"width": 360, "height": 700}, has_touch=True, is_mobile=True)
    hers.link("Tide tables").tap()
    expect(hers.reader).to_contain_text("Due on Friday.")
    expect(hers.rows).to_have_count(0)
    expect(hers.button("More")).to_be_in_viewport(ratio=1)
    expect(hers.button("Invite")).to_be_in_viewport(ratio=1)
    hers.link("Back to Inbox").tap()
    hers.button("Menu").tap()
    hers.check_screen("drawer")
    hers.link("Archive").tap()
    expect(hers.text("Nothing is archived")).to_be_visible()
    hers.button("Compose").tap()
    expect(hers.button("Send")).to_be_in_viewport(ratio=1)


def test_a_list_that_fails_to_load_says_so_and_tries_again(visit, alice, ann):
    ann.write(alice, subject="Tide tables")
    hers = visit(alice, "/archive")
    expect(hers.text("Nothing is archived")).to_be_visible()
    hers.allow("ERR_FAILED")
    hers.page.route(re.compile(r"/threads\?"), lambda route: route.abort(), times=1)
    hers.link("Inbox").click()
    expect(hers.page.get_by_role("alert")).to_contain_text("cannot be reached")
    hers.check_screen("list-error")
    hers.button("Try again").click()
    expect(subjects(hers)).to_have_text(["Tide tables"])


def test_the_inbox_is_asked_for_once_and_before_its_screen_has_loaded(visit, alice, ann):
    ann.write(alice, subject="Tide tables")
    hers, held, asked = visit(alice, "/settings"), [], []
    hers.page.goto("about:blank")
    hers.page.on("request", lambda request: asked.append(request.url))
    hers.page.route("**/mail/screen.js", lambda route: held.append(route))
    with hers.page.expect_response("**/threads?*"):
        hers.page.goto(hers.url, wait_until="commit")
    eventually(lambda: hers.page.evaluate("true") and held)  # a call lets Playwright run handlers
    held[0].continue_()
    expect(subjects(hers)).to_have_text(["Tide tables"])
    assert len([url for url in asked if "/threads?" in url]) == 1
