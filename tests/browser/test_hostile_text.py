"""Mail is hostile text: nothing runs, nothing leaves the message's box, nothing is fetched."""

import json

from playwright.sync_api import expect

MARKUP = '<img src=x onerror="top.pwned=1"><b>bold</b>'


def hostile_html(url):
    """Everything that it would fetch is on the test's own Domain, where a request can be seen."""
    return f"""
        <p>Harmless words</p>
        <svg><animate onbegin="top.pwned=1" attributeName="x" dur="1s"/></svg>
        <style>@import "{url}/bait.css"; body, main {{ display: none }}</style>
        <div style="position: fixed; inset: 0; background: url({url}/bait.gif)">Cover</div>
        <img src="{url}/bait.png" onerror="top.pwned=1"><script>top.pwned=1</script>
        <a href="javascript:top.pwned=1" style="position: relative">Press here</a>
        <link rel="stylesheet" href="{url}/bait.css"><iframe src="{url}/bait.html"></iframe>
        <form action="{url}/bait"><input autofocus onfocus="top.pwned=1"></form>
    """


def open_and_check(hers, subject):
    fetched = []
    hers.context.on("response", lambda response: fetched.append(response.url))
    hers.link(subject).click()
    frame = hers.page.frame_locator(".html-body")
    expect(frame.get_by_text("Harmless words")).to_be_visible()
    expect(frame.locator("a[href]")).to_have_count(0)
    frame.get_by_text("Press here").click()
    hers.button("Reply").click()  # which nothing covers
    expect(hers.field("Message")).to_be_focused()
    assert hers.page.evaluate("window.pwned") is None
    assert [url for url in fetched if "bait" in url] == []
    assert any("frame.css" in url for url in fetched)


def test_hostile_html_does_nothing(visit, a, alice, bob):
    bob.write(alice, subject="Prize", body_html=hostile_html(a.url))
    open_and_check(visit(alice), "Prize")


def test_it_does_nothing_even_if_the_server_fails_to_sanitize_it(visit, a, alice, ann):
    thread = ann.write(alice, subject="Prize")
    messages = alice.get(f"/threads/{thread}/messages")
    messages["items"][0]["body_html"] = hostile_html(a.url)
    hers = visit(alice)
    hers.page.route("**/messages?*", lambda route: route.fulfill(body=json.dumps(messages)))

    open_and_check(hers, "Prize")

    assert hers.errors, "the browser says what it refused"
    hers.ignore("sandbox|Policy")


def test_names_subjects_labels_and_file_names_are_never_markup(visit, alice, b):
    mallory = b.person("mallory", name=MARKUP)
    file = mallory.upload("<img src=x onerror=top.pwned=1>.png", b"not a picture")
    thread = mallory.write(alice, subject=MARKUP, body=MARKUP, attachments=[file["id"]])
    hers = visit(alice)
    hers.link(MARKUP).click()
    alice.patch(thread, labels=[MARKUP])

    expect(hers.reader.locator(".text-body")).to_have_text(MARKUP)
    expect(hers.reader.locator(".sender bdi")).to_have_text(MARKUP)
    expect(hers.reader.get_by_role("heading", level=2)).to_have_text(f"{MARKUP} {MARKUP}")
    expect(hers.reader.get_by_role("list", name="Files")).to_contain_text(file["name"])
    hers.page.get_by_role("navigation").get_by_role("link", name=MARKUP).click()
    expect(hers.rows).to_have_count(1)
    assert hers.page.locator("img[src=x]").count() == 0
    assert hers.page.evaluate("window.pwned") is None


def test_the_page_refuses_to_turn_a_string_into_markup(visit, alice):
    hers = visit(alice)
    attempt = (
        "() => { try { document.body.innerHTML = '<b>' } catch (error) { return error.name } }"
    )
    assert hers.page.evaluate(attempt) == "TypeError"
    hers.ignore("TrustedHTML")
