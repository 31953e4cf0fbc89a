import random
import uuid

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import func, select

from tests.meetings.calendars import WEEKLY, answers, call, envelope, revision, rsvp
from tests.support.peer import verdict
from threadpost.admin.delete_account import delete_step
from threadpost.core.errors import Problem
from threadpost.federation.kinds import KINDS
from threadpost.meetings.erase import erase_unheld_meetings
from threadpost.meetings.show import list_revisions, show_meeting
from threadpost.meetings.tables import revisions, seats
from threadpost.peers.inbound import Arrival
from threadpost.protocol.wire import read_model

PATH = f"/meetings/{revision()['federation_id']}"
GUESTS = ["alice@a.test", "ann@a.test", "pia@peer.test", "pim@peer.test"]
SECOND_WEEK = "2040-03-26T09:00:00Z"


def test_a_bad_revision_gets_the_protocols_answer_and_changes_nothing(a, alice, peer):
    assert peer.post(a, envelope(alice, revision(alice))).status_code == 202
    before = alice.get(PATH)
    cases = [
        ({"organizer": "mallory@peer.test"}, 400, "organizer_mismatch"),
        ({"organizer": "bob@b.test"}, 401, "sender_mismatch"),
        ({"time_zone": "Mars/Olympus"}, 400, "unknown_time_zone"),
        ({"time_zone": "localtime"}, 400, "unknown_time_zone"),
        ({"end": "2040-03-19T08:00:00Z"}, 400, "schema_violation"),
        ({"end": "9999-12-31T23:00:00Z"}, 400, "schema_violation"),
        ({"all_day": True}, 400, "schema_violation"),
        ({"attendees": [alice.address]}, 400, "schema_violation"),
        ({"attendees": ["pat@peer.test"]}, 400, "schema_violation"),
        ({"revision": 2**63}, 400, "schema_violation"),
        ({"repeat": {"frequency": "hourly"}}, 400, "unsupported_repeat"),
        ({"repeat": WEEKLY | {"set_position": 1}}, 400, "unsupported_repeat"),
        ({"repeat": WEEKLY | {"count": 2, "until": SECOND_WEEK}}, 400, "schema_violation"),
        ({"overrides": [{"occurrence": SECOND_WEEK, "range": "on"}]}, 400, "unsupported_repeat"),
        ({"revision": 1, "title": "Rewritten"}, 202, None),
    ]
    for fields, *expected in cases:
        forged = revision(alice, **{"revision": 2} | fields)
        assert list(verdict(peer.post(a, envelope(alice, forged)))) == expected, fields
    assert alice.get(PATH) == before


def test_an_answer_waits_for_its_revision_and_a_strangers_is_ignored(a, alice, peer):
    meeting = revision(alice, "pia@peer.test")

    def post(**fields):
        return verdict(peer.post(a, envelope(alice, meeting, rsvp(**fields))))

    assert post() == (425, "not_a_member")
    peer.post(a, envelope(alice, meeting))
    assert post(revision=2) == (425, "not_a_member")
    assert post(attendee="pat@peer.test") == (400, "schema_violation")
    assert post(attendee=alice.address) == (400, "schema_violation")
    assert post(attendee="mallory@peer.test") == post(answer="no") == (202, None)
    peer.post(a, envelope(alice, revision(alice, "pia@peer.test", "mallory@peer.test", revision=2)))
    assert answers(alice, PATH) == {"pat": "yes", "alice": None, "pia": "no", "mallory": None}


guest_lists = st.lists(st.sets(st.sampled_from(GUESTS)).map(sorted), min_size=1, max_size=4)
replies = st.fixed_dictionaries(
    {
        "attendee": st.sampled_from(GUESTS[2:]),
        "answer": st.sampled_from(["yes", "no", "maybe"]),
        "revision": st.integers(1, 4),
        "second": st.integers(0, 2),
        "occurrence": st.sampled_from([None, SECOND_WEEK]),
    }
)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(guest_lists, st.lists(replies, max_size=6), st.integers())
def test_any_order_of_arrival_gives_the_same_meeting(a, alice, ann, lists, given_replies, seed):
    lists = [sorted({alice.address, *lists[0]}), *lists[1:]]
    shuffle = random.Random(seed).shuffle
    outcomes = []
    for is_shuffled in (False, True):
        meeting_id = str(uuid.uuid4())
        documents = history(alice, meeting_id, lists, given_replies)
        if is_shuffled:
            documents *= 2
            shuffle(documents)
        with a.db.transaction() as tx:
            early = [one for one in documents if not deliver(tx, one)]
            assert all(deliver(tx, one) for one in early)
            outcomes.append([view(tx, one.account, meeting_id) for one in (alice, ann)])
    assert outcomes[0] == outcomes[1]
    last_with_alice = max(n for n, guests in enumerate(lists, 1) if alice.address in guests)
    seen = outcomes[1][0][0]
    assert (seen["revision"], seen["removed"]) == (last_with_alice, last_with_alice < len(lists))


def history(alice, meeting_id, lists, given_replies):
    documents = []
    for number, guests in enumerate(lists, 1):
        meeting = revision(*guests, federation_id=meeting_id, revision=number, repeat=WEEKLY)
        meeting |= {"title": f"Take {number}", "end": f"2040-03-19T1{number // 2}:00:00Z"}
        meeting["removed"] = [one for one in GUESTS if one not in guests]
        documents.append(envelope(alice, meeting))
        answered = [one for one in given_replies if one["revision"] == number]
        documents += [envelope(alice, meeting, rsvp(**one)) for one in answered]
    return documents


def deliver(tx, document):
    """False if it must be tried again."""
    kind = KINDS[document["kind"]]
    read = read_model(kind.model, document)
    arrival = Arrival(None, read, read.html)
    try:
        kind.receiver(tx, [arrival]).receive(arrival)
    except Problem as refusal:
        assert refusal.code == "not_a_member"
        return False
    return True


def view(tx, person, meeting_id):
    own = select(seats.c.cancelled, seats.c.starts_at, seats.c.ends_at, seats.c.hidden)
    try:
        shown = [show_meeting(tx, person, meeting_id, one) for one in (None, 2216365200_000)]
    except Problem as refusal:
        assert refusal.detail == "There is no such meeting."
        return None
    seat = tx.first(own.filter_by(account_id=person.id).order_by(seats.c.meeting_id.desc()))
    numbers = [one.revision for one in list_revisions(tx, person, meeting_id, 9, None).items]
    return [*(one.model_dump(exclude={"id"}) for one in shown), numbers, tuple(seat)]


def test_a_deleted_account_cancels_and_declines_and_its_content_goes(network, a, alice, bob):
    own = call(alice, bob, attachments=[alice.upload("map.txt", b"map")["id"]])
    theirs = call(bob, alice, title="Theirs")
    network.drain()
    a.stop()
    with a.db.transaction() as tx:
        assert delete_step(tx, alice.account.id)
        erase_unheld_meetings(tx)
    a.start()
    network.drain()
    assert (bob.get(own)["status"], answers(bob, theirs)["alice"]) == ("cancelled", "no")
    with a.db.transaction() as tx:
        erase_unheld_meetings(tx)
        assert tx.scalar(select(func.count()).select_from(revisions)) == 0
    assert a.admin.get("/storage").json()["blobs"] == 0
