from pathlib import Path

import pytest

from features.runner.play import play_round, report
from features.runner.selection import Selection
from features.stack import StackError
from features.stack.processes import Processes

STORY = """\
@M1
Feature: Runner
  Scenario: good
    Given it passes
  @serial
  Scenario: alone
    Given it passes
  @wip
  Scenario: unfinished
    Given it passes
  Scenario Outline: row
    Given it <ends>
    Examples:
      | ends   |
      | passes |
      | fails  |
      | skips  |
      | exits  |
"""
STEPS = """\
import os
from behave import given

@given("it {ends}")
def end(context, ends):
    assert ends != "fails"
    if ends == "skips":
        context.scenario.skip()
    if ends == "exits":
        os._exit(0)
"""


@pytest.fixture
def story(tmp_path):
    (tmp_path / "steps").mkdir()
    (tmp_path / "steps" / "steps.py").write_text(STEPS)
    (tmp_path / "a.feature").write_text(STORY)
    return str(tmp_path / "a.feature")


def lines(batch):
    return [int(location.rpartition(":")[2]) for location in batch]


def test_serial_scenarios_get_a_round_to_themselves(story):
    shared, serial = Selection.of([story]).rounds(jobs=2, seed=0)
    assert [lines(batch) for batch in shared] == [[3, 16, 18], [15, 17]]
    assert [lines(batch) for batch in serial] == [[6]]


def test_a_seed_fixes_a_shuffled_order_and_loses_nothing(story):
    selection = Selection.of([story])
    orders = [selection.rounds(1, seed) for seed in (1, 1, 2, 3)]
    assert orders[0] == orders[1]
    assert len({str(order) for order in orders}) == 3
    assert sorted(line for [batch] in orders[0] for line in lines(batch)) == [3, 6, 15, 16, 17, 18]


def test_unfinished_stories_run_only_when_asked_for_by_name(story):
    assert 9 not in lines(Selection.of([story, "--tags", "@M1"]).shared)
    assert lines(Selection.of([story, "--tags", "@wip"]).shared) == [9]


def test_selecting_nothing_is_an_error(story):
    with pytest.raises(StackError, match="No scenario matches"):
        Selection.of([story, "--tags", "@M9"])


@pytest.mark.parametrize(("line", "status"), [(15, 0), (16, 1), (17, 1), (18, 1)])
def test_a_run_passes_only_if_every_chosen_scenario_did(story, line, status):
    selection = Selection.of([f"{story}:3", f"{story}:{line}"])
    [batches] = selection.rounds(jobs=2, seed=0)
    tallies = play_round(Processes(Path(story).parent), batches, selection.options)
    assert report(selection, tallies, seconds=0) == status
