from playwright.sync_api import expect

from tests.support.machine import eventually

GIVE = """(element, [type, files, data]) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    for (const [format, text] of Object.entries(data)) transfer.setData(format, text);
    const options = {bubbles: true, cancelable: true};
    options.dataTransfer = options.clipboardData = transfer;
    element.focus();
    element.dispatchEvent(new (type === "drop" ? DragEvent : ClipboardEvent)(type, options));
}"""


def write(visitor, to, subject="Harbour permit", body="Due on Friday."):
    visitor.button("Compose").click()
    visitor.field("To").fill(to)
    visitor.field("Subject").fill(subject)
    visitor.field("Message").fill(body)


def drafts(person):
    return [draft["body"] for draft in person.items("/drafts")]


def test_a_draft_is_saved_as_one_types_and_survives_a_reload(visit, alice):
    hers = visit(alice)
    write(hers, "ann@a.te", body="First line\n\n  indented")
    expect(hers.dialog).to_contain_text("Saved")
    assert drafts(alice) == ["First line\n\n  indented"]

    hers.page.reload()
    expect(hers.field("Message")).to_contain_text("indented")
    hers.button("Save and close").click()
    hers.link("Drafts").click()
    expect(hers.text("ann@a.te")).to_be_visible()
    hers.check_screen("drafts")
    hers.text("ann@a.te").click()
    hers.button("Discard draft").click()
    expect(hers.text("No drafts")).to_be_visible()
    hers.button("Undo").click()
    expect(hers.field("Subject")).to_have_value("Harbour permit")
    assert drafts(alice) == ["First line\n\n  indented"]


def test_a_send_can_be_undone_and_otherwise_goes_without_the_tab(visit, network, alice, ann):
    hers = visit(alice, preferences={"undoSeconds": 600})
    write(hers, ann.address, body="Too hasty")
    hers.button("Send").click()
    hers.button("Undo").click()
    expect(hers.field("Message")).to_have_text("Too hasty")
    hers.field("Message").fill("Thought over")
    hers.button("Send").click()
    expect(hers.toast).to_contain_text("Sending")
    hers.page.close()
    assert ann.threads() == []

    network.pass_time(seconds=600)
    [thread] = eventually(ann.threads)
    assert ann.bodies(thread["id"]) == ["Thought over"]


def test_a_reply_can_be_sent_later(visit, network, alice, ann):
    thread = ann.write(alice)
    hers = visit(alice, f"/inbox/{thread}")
    hers.button("Reply").click()
    hers.field("Message").fill("Good morning")
    hers.button("Send later").click()
    hers.choose("Tomorrow morning")
    expect(hers.reader).to_contain_text("Will be sent")
    hers.check_screen("scheduled-reply")
    assert len(ann.bodies(thread)) == 1

    network.pass_time(days=2)
    expect(hers.reader.locator(".message").last).to_contain_text("Good morning")
    expect(hers.reader).not_to_contain_text("Will be sent")


def test_a_refused_send_says_why_and_keeps_the_text(visit, alice, ann):
    hers = visit(alice)
    hers.allow(422)
    write(hers, "anne@a.test")
    hers.button("Send").click()
    expect(hers.dialog.get_by_role("alert")).to_have_text("Nobody is at anne@a.test")
    hers.check_screen("refused-send")

    hers.button("Remove anne@a.test").click()
    hers.field("To").fill(ann.address)
    hers.button("Send").click()
    assert ann.bodies(eventually(ann.threads)[0]["id"]) == ["Due on Friday."]


def test_what_the_server_never_got_survives_a_failed_send_and_a_reload(visit, alice, ann):
    thread = ann.write(alice)
    hers = visit(alice, f"/inbox/{thread}")
    hers.allow("ERR_FAILED")
    hers.page.on("dialog", lambda warning: warning.accept())
    hers.page.route("**/api/v1/drafts", lambda route: route.abort())
    hers.button("Reply").click()
    hers.field("Message").fill("Typed in a tunnel")
    hers.button("Send").click()
    expect(hers.reader.get_by_role("alert")).to_contain_text("cannot be reached")

    hers.page.reload()
    expect(hers.field("Message")).to_have_text("Typed in a tunnel")
    assert drafts(alice) == []
    hers.page.unroute_all()
    hers.button("Send").click()
    eventually(lambda: ann.bodies(thread)[-1] == "Typed in a tunnel")


def lose_the_answer(route):
    route.fetch()
    route.abort()


def test_a_send_whose_answer_is_lost_is_not_sent_twice(visit, alice, ann):
    hers = visit(alice)
    hers.allow("ERR_FAILED")
    hers.page.route("**/send", lose_the_answer, times=1)
    write(hers, ann.address)
    hers.button("Send").click()
    expect(hers.dialog.get_by_role("alert")).to_contain_text("cannot be reached")
    hers.button("Send").click()
    expect(hers.dialog).to_be_hidden()
    assert len(ann.threads()) == 1


def test_someone_who_edits_after_a_lost_answer_is_told_before_a_second_message(visit, alice, ann):
    hers = visit(alice)
    hers.allow("ERR_FAILED", 404)
    hers.page.route("**/send", lose_the_answer, times=1)
    write(hers, ann.address)
    hers.button("Send").click()
    expect(hers.dialog.get_by_role("alert")).to_contain_text("cannot be reached")
    hers.field("Message").fill("Due on Monday.")
    expect(hers.dialog).to_contain_text("Saved")
    hers.page.reload()
    hers.button("Send").click()
    expect(hers.dialog.get_by_role("alert")).to_contain_text("sent already")
    assert len(ann.threads()) == 1
    hers.button("Send").click()
    expect(hers.dialog).to_be_hidden()
    assert len(ann.threads()) == 2


def test_a_draft_changed_in_two_places_keeps_both_texts(visit, alice):
    hers = visit(alice)
    hers.allow(412)
    write(hers, alice.address)
    expect(hers.dialog).to_contain_text("Saved")
    [draft] = alice.items("/drafts")
    theirs = {"body": "From the phone"}
    alice.call("PATCH", f"/drafts/{draft['id']}", theirs, headers={"If-Match": draft["etag"]})
    hers.field("Message").fill("From the desk")
    hers.button("Save and close").click()
    eventually(lambda: sorted(drafts(alice)) == ["From the desk", "From the phone"])


def test_pasting_addresses_text_and_files_and_dropping_files(visit, network):
    a = network.add("a.test", max_attachment_bytes=100)
    alice, ann, amy = a.person("alice"), a.person("ann"), a.person("amy")
    hers = visit(alice)
    hers.button("Compose").click()
    people = 'Lee, Ann <ANN@a.test>; "Amy, at work" <amy@a.test>\nann@a.test'
    hers.field("To").evaluate(GIVE, ["paste", {}, {"text/plain": people}])
    html = (
        '<ul><li><a href="https://a.test/x">Map</a></li><li onclick="x()">Keys<img src=x></li></ul>'
    )
    hers.field("Message").evaluate(GIVE, ["paste", {}, {"text/html": html}])
    hers.field("Message").evaluate(GIVE, ["paste", {"pasted.txt": "one"}, {}])
    hers.field("Message").evaluate(GIVE, ["drop", {"報告.pdf": "two", "big.zip": "x" * 101}, {}])
    expect(hers.dialog).to_contain_text("Larger than the limit of 100 bytes")
    hers.button("Send").click()
    expect(hers.dialog).to_contain_text("big.zip is not attached")
    hers.check_screen("files")
    hers.button("Remove big.zip").click()
    hers.button("Send").click()

    thread = eventually(amy.threads)[0]["id"]
    [message] = ann.messages(thread)
    assert message["body"] == "- Map <https://a.test/x>\n- Keys"
    assert {file["name"] for file in message["attachments"]} == {"pasted.txt", "報告.pdf"}
    # Parsing what was pasted, Chromium reports that it refused the handler.
    hers.ignore("inline event handler")


def test_forwarding_starts_a_new_thread_with_the_text_and_the_files(visit, alice, ann, bob):
    thread = ann.write(alice, attachments=[ann.upload("permit.pdf", b"%PDF")["id"]])
    hers = visit(alice, f"/inbox/{thread}")
    hers.button("Forward").click()
    hers.field("To").fill(bob.address)
    hers.button("Send").click()

    [forwarded] = eventually(bob.threads)
    [message] = bob.messages(forwarded["id"])
    assert forwarded["subject"] == "Fwd: Harbour permit"
    assert message["body"].endswith("Ann <ann@a.test> wrote:\n> Due on Friday.")
    assert [file["name"] for file in message["attachments"]] == ["permit.pdf"]
