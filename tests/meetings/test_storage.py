from tests.meetings.calendars import PLAN, agenda, call
from tests.support.person import problem
from threadpost.meetings.erase import erase_unheld_meetings
from threadpost.meetings.tables import revisions


def used(person):
    return person.get("/storage")["used_bytes"]


def test_a_meeting_counts_against_its_organizer_with_each_file_once(alice, ann):
    path = call(alice, ann, attachments=[alice.upload("map.txt", b"x" * 5000)["id"]])
    first = used(alice)
    alice.call("PATCH", path, {"title": "Walk"})
    assert 5000 < first < used(alice) < 6000
    assert used(ann) == 0


def test_a_full_account_cannot_call_a_meeting_but_can_cancel_and_erase_one(network, bob):
    domain = network.add("c.test", quota_bytes=3000)
    carol = domain.person("carol")
    first, second = (call(carol, bob, description="x" * 1000) for _ in range(2))
    for answer in (
        carol.http.post("/meetings", json=PLAN | {"description": "x" * 1000}),
        carol.http.patch(first, json={"title": "Walk"}),
    ):
        assert problem(answer)[:2] == (413, "quota_exceeded")
    carol.call("POST", f"{first}/cancel")
    for path in (first, second):
        carol.call("DELETE", f"{path}?erase=true")
    network.drain()

    assert (used(carol), agenda(carol)) == (0, [])
    assert [one["status"] for one in agenda(bob)] == ["cancelled"] * 2
    assert problem(bob.http.delete(f"{first}?erase=true"))[:2] == (403, "not_organizer")
    with domain.db.transaction() as tx:
        erase_unheld_meetings(tx)
        assert tx.all(revisions.select()) == []


def test_a_full_account_cannot_add_to_a_meeting_while_it_removes_someone(network, alice, bob):
    carol = network.add("c.test", quota_bytes=3000).person("carol")
    path = call(carol, alice, bob, description="x" * 2000)
    for patch in (
        {"attendees": [alice.address], "description": "y" * 100_000},
        {"attendees": [alice.address, "ann@a.test"]},
    ):
        assert problem(carol.http.patch(path, json=patch))[:2] == (413, "quota_exceeded")
    carol.call("PATCH", path, {"attendees": [alice.address]})


def test_a_bounce_does_not_bring_an_erased_meeting_back(network, a, b, alice):
    a.stop()
    a.start(worker=False)
    path = call(alice, "nobody@b.test")
    alice.call("DELETE", f"{path}?erase=true")
    a.stop()
    a.start()
    network.drain()
    assert agenda(alice) == []
    assert alice.http.get(path).status_code == 404
