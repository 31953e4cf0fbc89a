import socket

from tests.support.machine import eventually
from tests.support.peer import ACCEPTED

PAT = "pat@peer.test"


def test_peers_that_never_show_a_descriptor_shut_out_no_newcomer(network, a, alice, peer):
    with socket.create_server(("127.0.0.1", 0), backlog=128) as silent:
        network.routes["*"] = f"127.0.0.1:{silent.getsockname()[1]}"
        alice.write(*(f"pat@dead{number}.test" for number in range(70)))
        held = [silent.accept()[0] for _ in range(70)]

        assert peer.post(a, peer.envelope(alice)).status_code == 202
        for connection in held:
            connection.close()


def refuse_poison(document):
    if "poison" in str(document):
        return 502, {}
    results = [{"status": 202, "body": {}} for _ in document.get("envelopes", [])]
    return (200, {"results": results}) if results else ACCEPTED


def attempts(domain):
    return [len(job["attempts"]) for job in domain.admin.get("/queue").json()["items"]]


def test_an_envelope_that_always_gets_502_stops_pausing_its_lane(network, a, alice, peer):
    peer.descriptor["extensions"], peer.answer = ["batch"], refuse_poison
    a.restart(worker=False)
    for body in ["first", "poison", "second", "third"]:
        alice.write(PAT, body=body)
    a.restart()

    eventually(lambda: attempts(a) == [2])
    assert a.admin.get("/peers").json()["items"][0]["paused_until"] is None
    assert peer.bodies() == ["first", "poison", "second", "third"]


def test_a_peer_that_turns_away_everything_again_is_paused_again(network, a, alice, peer):
    answers = iter([(503, {}), ACCEPTED])
    peer.descriptor["extensions"], peer.answer = ["batch"], lambda _: next(answers, (503, {}))
    a.restart(worker=False)
    for _ in range(40):
        alice.write(PAT)
    a.restart()

    eventually(lambda: attempts(a) == [2] * 39)
    assert a.admin.get("/peers").json()["items"][0]["paused_until"] is not None
    assert len(peer.received) < 25  # a few suspects, and those that were under way


def test_new_mail_does_not_wait_out_the_pause_that_one_envelope_caused(network, a, alice, peer):
    peer.answer = refuse_poison
    alice.write(PAT, body="poison")
    for made in range(1, 11):
        eventually(lambda made=made: attempts(a) == [made])
        network.pass_time(minutes=10)
    eventually(lambda: attempts(a) == [11])
    alice.write(PAT, body="innocent")

    eventually(lambda: "innocent" in peer.bodies())
