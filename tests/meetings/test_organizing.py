import pytest

from tests.meetings.calendars import PLAN, WEEKLY, agenda, answer, answers, call, starts
from tests.support.person import problem


def test_an_invitation_and_its_answer_reach_every_domain(network, alice, ann, bob):
    cursor = bob.get("/changes")["cursor"]
    path = call(alice, ann, "Bob <BOB@b.test>", description_html="<b>Boots</b><script>x</script>")
    network.drain()
    assert [one["title"] for one in bob.items("/meetings/invitations")] == ["Harbour walk"]
    assert bob.get(path)["description_html"] == "<b>Boots</b>"
    answer(bob, path, "maybe")
    answer(bob, path, "yes")
    answer(ann, path, "no")
    network.drain()
    for person in (alice, ann, bob):
        assert answers(person, path) == {"alice": "yes", "ann": "no", "bob": "yes"}
    assert bob.items("/meetings/invitations") == []
    assert [one["answer"] for one in agenda(bob)] == ["yes"]
    first, *rest = bob.get("/changes", since=cursor)["items"]
    assert (first["type"], first["notify"]) == ("meeting.created", True)
    assert [(one["type"], one["meeting_id"]) for one in rest] == [
        ("meeting.updated", path[10:])
    ] * 3


def test_moving_keeps_the_length_and_marks_answers_as_outdated(alice, ann):
    path = call(alice, ann)
    answer(ann, path, "yes")
    assert not alice.call("PATCH", path, {"title": "Walk"})["attendees"][1]["outdated"]
    moved = alice.call("PATCH", path, {"start": "2040-03-20 16:00+01:00"})
    assert (moved["revision"], moved["end"]) == (3, "2040-03-20T16:00:00.000Z")
    assert moved["attendees"][1]["outdated"]
    assert alice.call("PATCH", path, {"title": "Walk"})["revision"] == 3
    stale = alice.http.patch(path, json={"revision": 2, "title": "Run"})
    assert problem(stale) == (409, "stale_revision", "revision")


def test_only_the_organizer_changes_a_meeting_and_strangers_see_nothing(a, alice, ann):
    path, stranger = call(alice, ann), a.person("sam")
    for person, refusal in ((ann, (403, "not_organizer")), (stranger, (404, "not_found"))):
        assert problem(person.http.patch(path, json={"title": "Mine"}))[:2] == refusal
        assert problem(person.http.post(f"{path}/cancel"))[:2] == refusal
        assert problem(person.http.delete(f"{path}/attendees/ann@a.test"))[:2] == refusal
    for suffix in ("", ".ics", "/revisions"):
        assert stranger.http.get(path + suffix).status_code == 404
    assert problem(alice.http.post(f"{path}/answers", json={"answer": "no"}))[0] == 403


def test_a_newcomer_gets_the_answers_and_no_earlier_revision_or_file(network, alice, ann, bob):
    carol = network.add("c.test").person("carol")
    secret = alice.upload("pay.txt", b"secret")["id"]
    path = call(alice, bob, attachments=[secret])
    network.drain()
    answer(bob, path, "yes")
    alice.call("PATCH", path, {"attachments": [alice.upload("map.txt", b"map")["id"]]})
    alice.call("POST", f"{path}/attendees", {"addresses": [carol.address, ann.address]})
    network.drain()
    for newcomer in (ann, carol):
        assert answers(newcomer, path)["bob"] == "yes"
        assert [one["revision"] for one in newcomer.items(f"{path}/revisions")] == [3]
        [file] = newcomer.get(path)["attachments"]
        assert newcomer.http.get(f"/attachments/{file['id']}").content == b"map"
    assert ann.http.get(f"/attachments/{secret}").status_code == 404
    assert [one["revision"] for one in bob.items(f"{path}/revisions", limit=2)] == [3, 2, 1]


def test_someone_removed_sees_it_cancelled_and_learns_nothing_more(network, alice, ann, peer):
    peer.descriptor |= {"calendar": True, "versions": ["0.2", "0.3"]}
    path = call(alice, ann, "pat@peer.test")
    alice.call("PATCH", path, {"attendees": [], "title": "Without them"})
    alice.call("PATCH", path, {"title": "Still without"})
    network.drain()
    seen = ann.get(path)
    assert (seen["title"], seen["status"], seen["removed"]) == ("Harbour walk", "cancelled", True)
    assert problem(ann.http.post(f"{path}/answers", json={"answer": "yes"}))[1] == "cancelled"
    sent = [(one["meeting"]["title"], one["meeting"].get("removed")) for one in peer.received]
    assert sent == [("Harbour walk", None), ("Harbour walk", ["ann@a.test", "pat@peer.test"])]


@pytest.mark.parametrize(
    ("address", "error"),
    [
        ("nobody@b.test", "unknown_recipient"),
        ("pat@peer.test", "unsupported_calendar"),
        ("dave@gmail.test", "not_federated"),
    ],
)
def test_who_cannot_be_invited_is_reported_and_dropped(network, alice, bob, peer, address, error):
    network.add_external("gmail.test")
    path = call(alice, bob, address)
    network.drain()
    [report] = alice.threads()
    assert report["subject"] == "Invitation failed: Harbour walk"
    assert all(fact in alice.bodies(report["id"])[0] for fact in (address, error))
    assert list(answers(alice, path)) == list(answers(bob, path)) == ["alice", "bob"]


def test_hiding_lasts_until_the_next_revision_and_is_not_declining(alice, ann):
    path = call(alice, ann)
    ann.call("DELETE", path)
    assert (agenda(ann), answers(alice, path)["ann"]) == ([], None)
    ann.call("POST", f"{path}/unhide")
    assert len(agenda(ann)) == 1
    ann.call("DELETE", path)
    alice.call("POST", f"{path}/cancel")
    assert [one["status"] for one in agenda(ann)] == ["cancelled"]


def test_a_repeated_request_makes_one_meeting(alice):
    once = {"headers": {"Idempotency-Key": "k"}}
    assert len({alice.call("POST", "/meetings", PLAN, **once)["id"] for _ in range(2)}) == 1
    assert len(agenda(alice)) == 1


def test_a_weekly_meeting_in_berlin_keeps_its_local_time(alice):
    times = {"start": "2027-03-15T09:00", "end": "2027-03-15T10:00", "time_zone": "europe/berlin"}
    call(alice, repeat=WEEKLY | {"until": "2027-03-29"}, **times)
    assert starts(alice, "2027-03-20", "2028-01-01") == ["2027-03-22T08:00", "2027-03-29T07:00"]


def test_one_occurrence_can_be_moved_cancelled_and_answered(alice, ann):
    path = call(alice, ann, repeat=WEEKLY | {"count": 3})
    second, third = "2040-03-26T09:00:00Z", "2040-04-02T09:00:00Z"
    alice.call("PATCH", f"{path}/occurrences/{second}", {"status": "cancelled"})
    alice.call(
        "PATCH", f"{path}/occurrences/{third}", {"start": "2040-03-01T12:00", "title": "Early"}
    )
    assert starts(ann) == ["2040-03-01T12:00", "2040-03-19T09:00"]
    answer(ann, path, "yes")
    assert answer(ann, path, "no", occurrence=third)["title"] == "Early"
    assert [one["answer"] for one in agenda(ann)] == ["no", "yes", "yes"]
    answer(ann, path, "maybe")
    assert answers(alice, path, occurrence=third)["ann"] == "maybe"
    alice.call("PATCH", path, {"start": "2040-03-19T11:00"})
    assert starts(ann) == ["2040-03-01T12:00", "2040-03-19T11:00"]
    assert alice.http.patch(f"{path}/occurrences/{second}", json={}).status_code == 404


def test_pages_of_an_agenda_join_up(alice):
    for _ in range(3):
        call(alice)
        call(alice, repeat={"frequency": "daily"})
    whole = agenda(alice, "2040-03-19T09:30:00Z", "2040-03-22")
    assert len(whole) == 12
    assert agenda(alice, "2040-03-19T09:30:00Z", "2040-03-22", limit=2) == whole
    assert agenda(alice, "2040-03-19T09:30:00Z", "2040-05-22", limit=7)[:12] == whole
    assert starts(alice, "2999-01-01", "2999-01-02") == ["2999-01-01T09:00"] * 3


def test_a_bad_meeting_is_refused_by_its_field_and_nothing_is_stored(alice):
    cases = [
        ({"end": PLAN["start"]}, "invalid_request", "end"),
        ({"start": "19/03/2040"}, "invalid_request", "start"),
        ({"start": "0001-01-01T00:00+14:00"}, "invalid_request", "start"),
        ({"time_zone": "../../etc/passwd"}, "unknown_time_zone", "time_zone"),
        ({"all_day": True}, "invalid_request", "start"),
        ({"attendees": ["nobody@a.test"]}, "unknown_recipient", "attendees[0]"),
        ({"repeat": WEEKLY | {"month_days": [1]}}, "unsupported_repeat", "repeat.month_days"),
        ({"repeat": WEEKLY | {"until": "2040-01-01"}}, "invalid_request", "repeat.until"),
        (
            {"overrides": [{"occurrence": "2040-01-01"}]},
            "unknown_occurrence",
            "overrides[0].occurrence",
        ),
    ]
    for fields, code, field in cases:
        assert problem(alice.http.post("/meetings", json=PLAN | fields)) == (422, code, field)
    assert agenda(alice) == []


def test_invitations_are_counted_and_paged_until_answered_hidden_or_cancelled(alice, ann):
    def titles():
        first = ann.get("/meetings/invitations", limit=2)
        rest = first["next_cursor"] and ann.get(
            "/meetings/invitations", cursor=first["next_cursor"]
        )
        found = [one["title"] for one in first["items"] + (rest["items"] if rest else [])]
        assert ann.get("/meetings/counts") == {"invitations": len(found)}
        return "".join(found)

    def on(day, title, **fields):
        return call(alice, ann, title=title, start=f"{day}T09:00", end=f"{day}T10:00", **fields)

    on("2020-01-01", "past")
    on("2020-01-01", "spent", repeat=WEEKLY | {"count": 2})
    a, c, d = on("2040-01-01", "a"), on("2040-01-03", "c"), on("2040-01-04", "d")
    b = on("2040-01-02", "b", repeat=WEEKLY)
    assert (titles(), alice.get("/meetings/counts")) == ("abcd", {"invitations": 0})
    answer(ann, b, "no")
    alice.call("PATCH", b, {"description": "Again"})
    ann.call("DELETE", a)
    alice.call("POST", f"{c}/cancel")
    alice.call("DELETE", f"{d}/attendees/{ann.address}")
    assert titles() == ""
    alice.call("PATCH", c, {"status": "confirmed"})
    assert titles() == "c"
