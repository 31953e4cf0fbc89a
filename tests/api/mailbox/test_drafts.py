import pytest

from tests.support.domain import PASSWORD
from tests.support.machine import eventually
from tests.support.person import problem
from tests.support.stranger import api_token, holding, sign_in
from threadpost.files.store import open_blob_store
from threadpost.transfer.backup import back_up
from threadpost.transfer.restore import restore


def save(person, **fields):
    draft = person.call("POST", "/drafts", fields)
    return f"/drafts/{draft['id']}", draft


def test_a_stale_device_cannot_change_send_or_discard_a_draft(alice, ann):
    path, first = save(
        alice, to=[ann.address], body="One", body_html="<b>One</b><script>x</script>"
    )
    stale = {"If-Match": alice.http.get(path).headers["ETag"]}
    second = alice.call("PATCH", path, {"body": "Two"}, headers=stale)

    for answer in (
        alice.http.patch(path, json={"body": "Three"}, headers=stale),
        alice.http.post(f"{path}/send", headers=stale),
        alice.http.delete(path, headers=stale),
    ):
        assert problem(answer) == (412, "draft_changed", "If-Match")
    assert alice.items("/drafts") == [second]
    assert (second["to"], second["body_html"]) == (first["to"], "<b>One</b>")


def test_a_draft_is_sent_once_or_stays_as_it_was(alice, ann):
    path, draft = save(alice, to=[ann.address, "an"], body="Hello")
    assert problem(alice.http.post(f"{path}/send")) == (422, "invalid_request", "to[1]")
    assert (alice.get(path), ann.threads()) == (draft, [])
    alice.call("PATCH", path, {"to": [" Ann <ANN@a.test>", ""]})
    once = {"headers": {"Idempotency-Key": "first"}}

    assert alice.call("POST", f"{path}/send", **once) == alice.call("POST", f"{path}/send", **once)
    assert problem(alice.http.post(f"{path}/send"))[0] == 404
    assert ([one["snippet"] for one in ann.threads()], alice.items("/drafts")) == (["Hello"], [])


def test_a_reply_draft_keeps_its_upload_past_the_day(network, a, alice, ann):
    thread = alice.write(ann)
    kept, loose = (ann.upload(name, name.encode())["id"] for name in ("kept", "loose"))
    path, draft = save(ann, thread_id=thread, attachments=[kept])
    save(ann, body="Another")
    network.pass_time(days=2)
    eventually(lambda: ann.http.get(f"/attachments/{loose}").status_code == 404)

    assert ann.items("/drafts", thread_id=thread) == [draft]
    assert len(ann.items("/drafts", limit=1)) == ann.get("/folders/drafts")["total"] == 2
    assert problem(ann.http.patch(path, json={"to": ["x@a.test"]}))[2] == "to"
    [file] = ann.call("POST", f"{path}/send")["attachments"]
    assert alice.http.get(f"/attachments/{file['id']}").content == b"kept"


def test_a_scheduled_draft_goes_at_its_time_unless_that_is_undone(network, alice, ann):
    undone, _ = save(alice, to=[ann.address], body="Undone", send_in_seconds=600)
    edited, _ = save(alice, to=[ann.address], body="Rough", send_in_seconds=900)
    alice.call("PATCH", undone, {"send_at": None})
    alice.call("PATCH", edited, {"body": "Polished"})
    assert ann.threads() == []
    network.pass_time(hours=1)
    network.drain()

    assert [one["snippet"] for one in ann.threads()] == ["Polished"]
    assert [one["body"] for one in alice.items("/drafts")] == ["Undone"]
    assert problem(alice.http.patch(edited, json={"send_at": None}))[0] == 404


def test_scheduling_refuses_at_once_what_sending_would(alice):
    answer = alice.http.post("/drafts", json={"to": ["nobody@a.test"], "send_in_seconds": 10})

    assert problem(answer) == (422, "unknown_recipient", "to[0]")
    assert alice.items("/drafts") == []


@pytest.mark.parametrize("error", ["not_a_member", "dropped"])
def test_a_send_that_fails_at_its_time_keeps_the_draft_and_says_so(network, a, alice, ann, error):
    thread = ann.write(alice)
    path, _ = save(alice, thread_id=thread, body="Later", send_in_seconds=600)
    if error == "dropped":
        [job] = a.admin.get("/queue", params={"address": alice.address}).json()["items"]
        a.admin.delete(f"/queue/{job['id']}")
    else:
        alice.leave(thread)
        network.pass_time(hours=1)
    network.drain()

    draft, notice = alice.get(path), alice.threads()[0]
    assert (draft["body"], draft["send_at"], draft["error"]["code"]) == ("Later", None, error)
    assert (notice["subject"], notice["unread"]) == ("Not sent: your scheduled message", True)
    assert "Later" not in ann.bodies(thread)


@pytest.mark.parametrize("cause", ["reset", "restore"])
def test_a_new_password_or_a_restore_holds_back_what_was_scheduled(network, a, alice, ann, cause):
    path, _ = save(alice, to=[ann.address], body="An intruder's", send_in_seconds=3600)
    save(ann, to=[alice.address], body="Ann's", send_in_seconds=3600)
    if cause == "reset":
        a.admin.post(f"/accounts/{alice.address}/reset-password", json={"password": PASSWORD})
    else:
        file, folder = a.data_dir / "backup.zip", a.data_dir / "restored"
        back_up(a.db, open_blob_store(a.db.settings), file, lambda *_: None)
        restore(file, folder, {}, lambda *_: None)
        a.restart(database_url=f"sqlite:///{folder / 'threadpost.db'}")
    alice.http.headers["authorization"] = f"Bearer {sign_in(a, alice.address).json()['token']}"
    network.drain()
    draft = alice.get(path)
    assert (draft["send_at"], draft["error"]["code"]) == (None, "held_back")

    network.pass_time(hours=2)
    network.drain()
    others = ["Ann's"] if cause == "reset" else []
    assert [one["snippet"][:5] for one in alice.threads()] == [*others, "Your "]
    assert alice.threads("sent") == []
    alice.call("PATCH", path, {"send_in_seconds": 0})
    eventually(lambda: alice.threads("sent"))


def test_revoking_a_token_holds_back_what_it_scheduled_or_changed(network, a, alice, ann):
    leaked, other = (api_token(alice, "draft", "send") for _ in range(2))
    later = {"to": [ann.address], "send_in_seconds": 3600}
    intruder, script = holding(a, leaked["token"]), holding(a, other["token"])
    intruder.post("/drafts", json=later | {"body": "Scheduled"})
    script.post("/drafts", json=later | {"body": "A script's"})
    save(alice, body="Alice's", **later)
    changed, _ = save(alice, body="Harmless", **later)
    intruder.patch(changed, json={"body": "Changed"})
    alice.call("PATCH", changed, {"subject": "Touched since"})

    alice.call("DELETE", f"/tokens/{leaked['id']}")
    network.pass_time(hours=2)
    network.drain()
    kept = {one["body"]: one["error"]["code"] for one in alice.items("/drafts")}
    assert kept == {"Scheduled": "held_back", "Changed": "held_back"}
    assert sorted(one["snippet"] for one in ann.threads()) == ["A script's", "Alice's"]


def test_a_token_that_may_only_draft_cannot_send_by_the_clock(a, alice, ann):
    drafter = holding(a, api_token(alice, "draft")["token"])
    scheduled, _ = save(alice, to=[ann.address], send_in_seconds=600)
    own = drafter.post("/drafts", json={"to": [ann.address]}).json()

    for answer in (
        drafter.patch(f"/drafts/{own['id']}", json={"send_in_seconds": 0}),
        drafter.patch(scheduled, json={"body": "Mine"}),
        drafter.delete(scheduled),
    ):
        assert problem(answer)[:2] == (403, "insufficient_scope")
