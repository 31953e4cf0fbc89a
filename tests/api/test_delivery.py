import itertools
import threading

from tests.support.machine import eventually
from tests.support.peer import ACCEPTED
from threadpost.core.clock import MINUTE, Clock
from threadpost.peers.succession import rotate_key

PAT = "pat@peer.test"


def states(person, thread):
    return [(one["state"], one["error"]) for one in person.messages(thread)[0]["delivery"]]


def queue(domain):
    return domain.admin.get("/queue").json()["items"]


def bounces(person):
    return [one for one in person.threads() if one["subject"].startswith("Delivery failed")]


def test_a_peer_that_never_answers_delays_no_other(alice, bob, peer):
    peer.answer = lambda _: peer.closing.wait() and ACCEPTED
    for _ in range(200):
        alice.write(PAT)
    alice.write(bob)

    eventually(bob.threads)
    assert len(peer.received) == 1


def test_an_envelope_that_always_fails_holds_up_none_behind_it(a, alice, peer):
    peer.descriptor["extensions"] = ["batch"]
    everything_is_queued = threading.Event()

    def answer(document):
        everything_is_queued.wait()
        if "poison" in str(document):
            return 500, {"error": "server_error"}
        results = [{"status": 202, "body": {}} for _ in document.get("envelopes", [])]
        return (200, {"results": results}) if results else ACCEPTED

    peer.answer = answer
    first, poison, last = (alice.write(PAT, body=body) for body in ("first", "poison", "last"))
    everything_is_queued.set()

    eventually(lambda: states(alice, first) == states(alice, last) == [("delivered", None)])
    eventually(lambda: states(alice, poison) == [("delayed", "server_error")])


def test_a_request_from_a_peer_that_was_down_drains_its_queue_at_once(network, a, alice, peer):
    peer.answer = lambda _: (503, {})
    thread = alice.write(PAT)
    for attempts in range(1, 12):
        eventually(lambda made=attempts: len(queue(a)[0]["attempts"]) >= made)
        if attempts < 11:
            network.pass_time(minutes=10)
    peer.answer = lambda _: ACCEPTED

    assert peer.post(a, peer.envelope(alice)).status_code == 202
    eventually(lambda: states(alice, thread) == [("delivered", None)])


def test_a_peer_that_rotates_its_key_loses_no_message(network, b, alice, bob):
    thread = bob.write(alice, body="Old key")
    network.drain()
    rotate_key(b.db)
    bob.reply(thread, "New key")
    network.drain()

    assert alice.bodies(thread) == ["Old key", "New key"]


def test_mail_from_a_skewed_clock_arrives_once_it_is_mended(network, a, alice, bob, tmp_path):
    (tmp_path / "behind").write_text(str(-6 * MINUTE / 1000))
    right, a.db.clock.now = a.db.clock.now, Clock(tmp_path / "behind").now
    thread = alice.write(bob)

    eventually(lambda: states(alice, thread) == [("delayed", "stale_request")])
    assert "seconds behind our clock" in queue(a)[0]["attempts"][0]["detail"]
    a.db.clock.now = right
    network.drain()
    assert bob.bodies(thread) == ["Due on Friday."]


def test_an_answer_without_a_protocol_code_is_retried(alice, peer):
    answers = iter([(404, {"message": "no such page"}), (200, {"hello": "proxy"})])
    peer.answer = lambda _: next(answers, ACCEPTED)
    thread = alice.write(PAT)

    eventually(lambda: states(alice, thread) == [("delivered", None)])
    assert len({one["envelope_id"] for one in peer.received}) == 1
    assert len(peer.received) == 3


def test_an_endless_answer_is_cut_off(alice, peer):
    peer.answer = lambda _: (500, itertools.repeat(b"x" * 65536))
    thread = alice.write(PAT)

    eventually(lambda: states(alice, thread) == [("delayed", "http_500")])


def test_more_than_100_recipients_take_several_envelopes(network, alice, peer):
    everyone = [f"p{number}@peer.test" for number in range(230)]
    thread = alice.write(*everyone)
    network.drain()

    assert sorted(len(one["recipients"]) for one in peer.received) == [30, 100, 100]
    assert {address for one in peer.received for address in one["recipients"]} == set(everyone)
    assert states(alice, thread) == [("delivered", None)] * 230


def test_a_peer_without_roster_hears_nothing_once_its_people_have_left(
    network, a, alice, ann, peer
):
    thread = alice.write(PAT, body="Before")
    network.drain()
    goodbye = peer.envelope(alice, body="Goodbye", thread_id=thread)
    goodbye["thread"] |= {"members": [alice.address], "left": [PAT]}
    assert peer.post(a, goodbye).status_code == 202
    alice.invite(thread, ann)
    alice.reply(thread, "After")
    network.drain()

    assert peer.bodies() == ["Before"]
    assert bounces(alice) == []


def test_an_account_made_after_a_bounce_sees_the_thread_only_when_invited(network, b, alice):
    thread = alice.write("late@b.test", body="First")
    network.drain()
    late = b.person("late")
    alice.reply(thread, "Second")
    network.drain()
    assert late.threads() == []

    alice.invite(thread, late)
    network.drain()
    assert late.bodies(thread) == ["First", "Second"]


def test_a_message_past_its_budget_bounces_once_and_is_still_sent(network, a, alice, peer):
    peer.answer = lambda _: (503, {})
    threads = [alice.write(PAT), alice.write(PAT)]
    eventually(lambda: [one["state"] for one in queue(a)] == ["delayed"] * 2)
    network.pass_time(hours=73)
    eventually(lambda: [one["state"] for one in queue(a)] == ["owed"] * 2)
    assert states(alice, threads[1]) == [("failed", "timed_out")]

    peer.answer = lambda _: ACCEPTED
    network.pass_time(minutes=11)
    eventually(lambda: all(states(alice, one) == [("delivered", None)] for one in threads))
    assert len(bounces(alice)) == 2


def test_what_was_queued_before_a_restart_is_sent_after_it(network, a, alice, bob):
    a.restart(worker=False)
    thread = alice.write(bob)
    assert states(alice, thread) == [("queued", None)]
    a.restart()
    network.drain()

    assert bob.bodies(thread) == ["Due on Friday."]


def test_a_name_that_runs_no_domain_bounces_as_not_federated(network, alice):
    network.add_external("gmail.test")
    thread = alice.write("dave@gmail.test")
    network.drain()

    [bounce] = bounces(alice)
    assert "Error: not_federated" in alice.bodies(bounce["id"])[0]
    assert alice.members(thread) == [alice.address]
