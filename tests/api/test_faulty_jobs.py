"""A job that the worker cannot pack or settle holds up no other, and is not lost."""

import pytest

from tests.api.test_delivery import PAT, bounces, queue, states
from tests.support.machine import eventually
from threadpost.threads import pack, settle


@pytest.fixture
def cursed():
    """The ids of the threads whose jobs raise."""
    return set()


def curse(monkeypatch, module, name, cursed, job_at):
    sound = getattr(module, name)

    def faulty(*args):
        if args[job_at].payload["thread_id"] in cursed:
            raise KeyError("a fault of ours")
        return sound(*args)

    monkeypatch.setattr(module, name, faulty)


def queue_three(a, alice, cursed):
    a.restart(worker=False)
    first, faulty, last = (alice.write(PAT, body=body) for body in ("first", "faulty", "last"))
    cursed.add(faulty)
    a.restart()
    eventually(lambda: states(alice, first) == states(alice, last) == [("delivered", None)], 20)
    return faulty


def test_a_job_that_cannot_be_packed_waits_alone_and_bounces_in_the_end(
    network, a, alice, peer, monkeypatch, cursed
):
    curse(monkeypatch, pack, "_message", cursed, job_at=0)
    faulty = queue_three(a, alice, cursed)
    assert states(alice, faulty) == [("delayed", "internal_error")]

    network.pass_time(hours=73)
    eventually(lambda: bounces(alice))
    cursed.clear()
    network.pass_time(minutes=11)
    eventually(lambda: states(alice, faulty) == [("delivered", None)])
    assert peer.bodies() == ["first", "last", "faulty"]


def test_a_job_that_cannot_be_settled_waits_alone(network, a, alice, peer, monkeypatch, cursed):
    curse(monkeypatch, settle, "_update", cursed, job_at=1)
    faulty = queue_three(a, alice, cursed)
    assert [(one["state"], one["error"]) for one in queue(a)] == [("delayed", "internal_error")]

    cursed.clear()
    network.pass_time(minutes=11)
    eventually(lambda: states(alice, faulty) == [("delivered", None)])
    assert peer.bodies().count("first") == peer.bodies().count("last") == 1
    assert bounces(alice) == []
