import os

import pytest

from tests.support.simulation import NOBODIES, PEOPLE, Simulation
from threadpost.core.errors import Problem

RANDOM_RUNS = int(os.environ.get("SIMULATION_RUNS", 40))


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    simulation = Simulation(tmp_path_factory.mktemp("simulation"))
    yield simulation
    simulation.close()


@pytest.fixture(params=range(6))
def sim(simulation, request):
    simulation.reseed(request.param)
    return simulation


@pytest.mark.parametrize("seed", range(RANDOM_RUNS))
def test_members_agree_after_random_operations(simulation, seed):
    simulation.reseed(seed)
    elsewhere = [name for name in PEOPLE + NOBODIES if name[0] != "a"]
    simulation.write("a1", *simulation.random.sample(elsewhere, 2))
    for _ in range(12):
        simulation.act_at_random()
    simulation.settle()


def test_a_domain_that_had_nobody_gets_the_history_once_it_has_someone(sim):
    sim.write("a1", "c9")
    sim.invite("a1", "c1")
    assert sim.settle() == ["a1", "c1"]


def test_a_newcomer_gets_the_messages_of_someone_who_left(sim):
    sim.write("a1", "c1")
    sim.leave("a1")
    sim.run(until=lambda: sim.is_member("c1"))
    sim.invite("c1", "b1")
    assert sim.settle() == ["b1", "c1"]


def test_an_address_is_refused_twice_and_its_domain_then_joins(sim):
    sim.write("a1", "c1")
    sim.invite("a1", "b9")
    sim.run()
    sim.invite("c1", "b9")
    sim.invite("c1", "b1")
    assert sim.settle() == ["a1", "b1", "c1"]


def test_a_notice_reaches_a_domain_whose_only_member_does_not_exist(sim):
    sim.write("a1", "b1")
    sim.run()
    sim.leave("b1")
    sim.run()
    sim.invite("a1", "c1", hold=True)
    sim.run(until=lambda: sim.is_member("c1"), only=lambda flight: flight.route == "ac")
    sim.invite("c1", "b9", hold=True)
    sim.run(until=lambda: "b9" in sim.members("a1"), only=lambda flight: flight.route == "ca")
    assert sim.settle() == ["a1", "c1"]


def test_a_newcomers_reply_does_not_go_to_someone_who_left(sim):
    sim.write("a1", "c1")
    sim.run()
    sim.leave("c1")
    sim.run()
    sim.invite("a1", "d1", hold=True)
    sim.run(until=lambda: sim.stored("d"), only=lambda flight: flight.is_history)
    sim.run(until=lambda: sim.is_member("d1"), only=lambda flight: flight.route == "ad")
    sim.reply("d1", "private")
    assert sim.settle() == ["a1", "d1"]
    assert "private" not in sim.stored("c")


def test_history_alone_lets_nobody_see_or_leave_a_thread(sim):
    sim.write("a1", "a2")
    sim.invite("a1", "c2", hold=True)
    sim.run(until=lambda: sim.stored("c"), only=lambda flight: flight.is_history)
    with pytest.raises(Problem, match="no such thread"):
        sim.leave("c2")
    assert sim.settle() == ["a1", "a2", "c2"]


def test_inviting_back_outranks_a_leave_that_only_a_snapshot_told_of(sim):
    sim.skew(a=4, b=-4, c=-4)
    sim.write("a1", "c1")
    sim.leave("a1")
    sim.run()
    sim.invite("c1", "b1", hold=True)
    sim.run(until=lambda: sim.is_member("b1"), only=lambda flight: flight.route == "cb")
    sim.invite("b1", "a1")
    assert sim.settle() == ["a1", "b1", "c1"]


def test_a_leave_that_overtakes_its_invitation_still_counts(sim):
    sim.write("a1", "c1")
    sim.run()
    sim.invite("a1", "b1", hold=True)
    sim.run(until=lambda: sim.is_member("b1"), only=lambda flight: flight.route == "ab")
    sim.leave("b1", hold=True)
    sim.run(until=lambda: sim.stored("a", "b"), only=lambda flight: flight.origin == "b")
    assert sim.settle() == ["a1", "c1"]


def test_leaving_needs_no_word_from_the_threads_first_domain(sim):
    sim.write("a1", "b1", "c1")
    sim.run()
    sim.leave("b1", hold=True)
    sim.run(
        until=lambda: "b1" not in sim.members("c1"), only=lambda flight: "a" not in flight.route
    )
    assert sim.settle() == ["a1", "c1"]
