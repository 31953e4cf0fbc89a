from playwright.sync_api import expect

from tests.support.machine import eventually

# Headless Chromium shows no notifications, and its every page has the focus.
RECORD_NOTIFICATIONS = """
    document.hasFocus = () => false;
    window.shown = [];
    window.Notification = class {
        static permission = "granted";
        constructor(title, {body}) { shown.push([title, body]) }
    };
"""


def test_what_happens_while_the_connection_is_lost_shows_when_it_returns(visit, a, alice, ann):
    ann.write(alice, subject="Before")
    hers = visit(alice)
    hers.allow("net::")
    expect(hers.page).to_have_title("(1) Inbox · Threadpost")
    hers.page.route("**/events?*", lambda route: route.abort())
    a.restart()
    expect(hers.text("No connection")).to_be_visible()
    hers.check_screen("offline")

    ann.write(alice, subject="While you were away")
    hers.page.unroute_all()
    hers.page.evaluate("dispatchEvent(new Event('online'))")
    expect(hers.rows).to_contain_text(["While you were away", "Before"])
    expect(hers.text("No connection")).to_be_hidden()


def test_more_tabs_than_connections_all_stay_live_and_outlive_the_first(visit, alice, ann):
    hers = visit(alice)
    expect(hers.text("You are all caught up")).to_be_visible()
    tabs = [hers.context.new_page() for _ in range(6)]
    for tab in tabs:
        tab.goto(hers.url)
    ann.write(alice)
    expect(tabs[-1]).to_have_title("(1) Inbox · Threadpost")

    hers.page.close()
    ann.write(alice)
    for tab in tabs:
        expect(tab).to_have_title("(2) Inbox · Threadpost")


def test_a_suspended_tab_holds_up_no_other_and_catches_up(visit, alice, ann):
    hers = visit(alice)
    tabs = [hers.page, hers.context.new_page()]
    ann.write(alice)
    expect(tabs[0]).to_have_title("(1) Inbox · Threadpost")
    with tabs[1].expect_response("**/events?*"):
        tabs[1].goto(hers.url)
    debugger = hers.context.new_cdp_session(tabs[1])
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")

    tabs[0].evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    ann.write(alice)
    expect(tabs[0]).to_have_title("(2) Inbox · Threadpost")
    debugger.send("Debugger.disable")
    ann.write(alice)
    for tab in tabs:
        expect(tab).to_have_title("(3) Inbox · Threadpost")


def test_desktop_notifications_tell_of_new_mail_but_not_of_muted_threads(visit, alice, ann):
    muted = ann.write(alice, subject="Chatter")
    alice.patch(muted, muted=True)
    hers = visit(alice, preferences={"desktopNotifications": True})
    expect(hers.rows).to_have_count(1)
    hers.page.evaluate(f"() => {{ {RECORD_NOTIFICATIONS} }}")

    ann.reply(muted)
    ann.write(alice, subject="Urgent")
    assert eventually(lambda: hers.page.evaluate("shown")) == [["Ann", "Urgent"]]


def test_a_session_that_ends_elsewhere_returns_to_sign_in(visit, alice):
    hers = visit(alice)
    hers.allow(401)
    expect(hers.text("You are all caught up")).to_be_visible()
    alice.call("DELETE", "/sessions/current")
    expect(hers.heading("Sign in")).to_be_visible()
