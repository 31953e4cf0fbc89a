"""Folders, stars, mute, snooze, labels and bulk changes."""

import pytest

from tests.support.machine import eventually
from tests.support.person import problem
from threadpost.core.clock import HOUR, rfc3339


def listed(person, **query):
    return [thread["id"] for thread in person.items("/threads", limit=2, **query)]


def labels(person):
    return {one["id"]: (one["total"], one["unread"]) for one in person.items("/labels", limit=2)}


def in_hours(domain, hours):
    return rfc3339(domain.db.clock.now() + hours * HOUR)


@pytest.mark.parametrize("patch", [{"muted": True, "folder": "archive"}, {"folder": "spam"}])
def test_a_reply_brings_a_thread_back_unless_it_is_muted_or_spam(alice, ann, patch):
    plain, quiet = alice.write(ann), alice.write(ann)
    ann.patch(plain, folder="trash")
    ann.patch(quiet, **patch)
    alice.reply(plain)
    alice.reply(quiet)

    assert (listed(ann), listed(ann, folder=patch["folder"])) == ([plain], [quiet])


def test_a_late_read_mark_hides_no_newer_mail(alice, ann):
    thread = alice.write(ann)
    alice.reply(thread)

    assert ann.patch(thread, read_through=1)["unread"]
    assert [one["unread"] for one in ann.messages(thread)] == [False, True]
    assert not ann.patch(thread, read_through=2)["unread"]


def test_stars_and_labels_list_by_activity_without_the_trash(alice, ann):
    threads = [alice.write(ann) for _ in range(5)]
    ann.call(
        "POST", "/threads/batch", {"ids": threads, "patch": {"starred": True, "labels": ["A"]}}
    )
    alice.reply(threads[0])
    ann.patch(threads[1], folder="trash")
    ann.patch(threads[2], folder="archive", unread=False)

    in_order = [threads[0], threads[4], threads[3], threads[2]]
    assert listed(ann, folder="starred") == listed(ann, label="a") == in_order
    assert listed(ann, label="A", folder="trash") == [threads[1]]
    assert labels(ann) == {"A": (4, 3)}
    assert ann.get("/folders/starred")["total"] == 4
    assert listed(alice, folder="starred") == listed(alice, label="A") == []


def test_a_label_is_listed_within_each_folder_and_list(a, alice, ann):
    ann.patch(alice.write(ann), starred=True)
    patches = [{"folder": folder, "starred": True} for folder in ("inbox", "archive", "trash")]
    patches += [{"folder": "spam"}, {"snoozed_until": in_hours(a, 1)}]
    inbox, archive, trash, spam, snoozed = threads = [alice.write(ann) for _ in patches]
    for thread in (inbox, archive, trash):
        ann.reply(thread)
    for thread, patch in zip(threads, patches, strict=True):
        ann.patch(thread, labels=["A"], **patch)

    expected = {"inbox": [inbox], "archive": [archive, snoozed], "trash": [trash], "spam": [spam]}
    expected |= {"sent": [archive, inbox], "starred": [archive, inbox], "snoozed": [snoozed]}
    assert {folder: listed(ann, label="A", folder=folder) for folder in expected} == expected
    assert {folder: listed(ann, q=f"label:a in:{folder}") for folder in expected} == expected


def test_a_label_is_one_label_however_it_is_typed(alice, ann):
    thread = alice.write(ann)
    alice.call("POST", "/labels", {"name": "Café/Été", "color": "#2a7f62"})

    assert alice.patch(thread, labels=[" CAFE\u0301/été ", "new"])["labels"] == ["Café/Été", "new"]
    assert alice.patch(thread, add_labels=["b"], remove_labels=["NEW"])["labels"] == [
        "b",
        "Café/Été",
    ]
    assert alice.get("/labels/café/été")["color"] == "#2a7f62"
    taken = alice.http.post("/labels", json={"name": "NEW"})
    assert problem(taken) == (409, "label_exists", "name")


@pytest.mark.parametrize("new_name", ["Harbour", "WORK"])
def test_renaming_and_deleting_a_label_reach_every_thread(alice, ann, new_name):
    kept, binned = alice.write(ann), alice.write(ann)
    alice.patch(kept, labels=["Work"])
    alice.patch(binned, labels=["Work"], folder="trash")

    assert alice.call("PATCH", "/labels/Work", {"name": new_name})["total"] == 1
    assert alice.thread(kept)["labels"] == alice.thread(binned)["labels"] == [new_name]
    assert labels(alice) == {new_name: (1, 0)}
    alice.call("DELETE", f"/labels/{new_name}")
    assert alice.thread(kept)["labels"] == alice.thread(binned)["labels"] == []
    assert problem(alice.http.get(f"/labels/{new_name}"))[0] == 404


def test_a_refused_patch_changes_nothing(alice, ann):
    thread, not_hers = alice.write(ann), ann.write(ann)
    before = alice.thread(thread)
    for patch in (
        {"folder": "sent"},
        {"stared": True},
        {"labels": [" "]},
        {"labels": ["a\0b"]},
        {"snoozed_until": "2027-03-22T09:00:00"},
        {"snoozed_until": "9999-01-01T00:00:00Z", "labels": ["New"]},
    ):
        assert problem(alice.http.patch(f"/threads/{thread}", json=patch))[0] == 422, patch
    batch = {"ids": [thread, not_hers], "patch": {"labels": ["New"]}}

    assert problem(alice.http.post("/threads/batch", json=batch)) == (404, "not_found", "ids[1]")
    assert problem(alice.http.get("/threads?cursor=x")) == (422, "invalid_cursor", "cursor")
    assert (alice.thread(thread), labels(alice)) == (before, {})


def test_a_snooze_ends_at_its_time_or_with_a_reply_or_a_move(network, a, alice, ann):
    timed, answered, binned, longer = threads = [alice.write(ann) for _ in range(4)]
    patch = {"snoozed_until": in_hours(a, 1)}
    alice.call("POST", "/threads/batch", {"ids": threads, "patch": patch})
    assert (listed(alice), len(listed(alice, folder="snoozed"))) == ([], 4)
    ann.reply(answered)
    alice.patch(binned, folder="trash")
    alice.patch(longer, snoozed_until=in_hours(a, 5))
    network.pass_time(hours=2)

    eventually(lambda: listed(alice) == [timed, answered])
    assert alice.thread(timed)["unread"]
    assert listed(alice, folder="snoozed") == [longer]
    assert alice.patch(longer, snoozed_until=None)["folder"] == "inbox"
