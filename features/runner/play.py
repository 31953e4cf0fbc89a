"""Plays the selected scenarios on a stack that is up: `play JOBS SEED [behave arguments]`."""

import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from features.stack import connect
from features.stack.processes import Processes
from features.stack.record import ROOT

from .selection import Batch, Selection

HEADING = re.compile(r"\s*(Feature|Scenario( Outline)?):")
TOTAL = re.compile(r"(\d+) scenarios? passed, ")
FAILURE = re.compile(r"  (\S+\.feature:\d+  .*)")


@dataclass
class Tally:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    clean_exit: bool = True


def main(arguments: list[str]) -> int:
    jobs, seed, *behave_arguments = arguments
    selection, stack = Selection.of(behave_arguments), connect()
    players = Processes(stack.process_folder)
    players.end(_playing(players), signal.SIGKILL)  # Those of a killed run would go on meddling.
    stack.make_ready()
    started, tallies = time.monotonic(), []
    for batches in selection.rounds(int(jobs), int(seed)):
        tallies += play_round(players, batches, selection.options)
        if "--stop" in selection.options and not all(tally.clean_exit for tally in tallies):
            break
    return report(selection, tallies, time.monotonic() - started)


def play_round(players: Processes, batches: list[Batch], options: list[str]) -> list[Tally]:
    behave = [sys.executable, "-m", "behave", "--no-skipped", "--summary"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": "1"}
    piped = {"env": environment, "stdout": subprocess.PIPE, "text": True, "errors": "replace"}
    with ThreadPoolExecutor(len(batches)) as pool:
        try:
            running = [
                players.start(f"behave-{number}", [*behave, *batch, *options], **piped)
                for number, batch in enumerate(batches)
            ]
            return list(pool.map(lambda one: follow(one, alone=len(running) == 1), running))
        finally:
            players.end(_playing(players), signal.SIGINT)


def follow(process: subprocess.Popen, alone: bool) -> Tally:
    """Relays behave's output; in company a whole scenario at a time, so that none are mixed."""
    tally, held = Tally(), []
    for line in process.stdout:
        if HEADING.match(line):
            _flush(held)
        held.append(line)
        if alone:
            _flush(held)
        if total := TOTAL.match(line):
            tally.passed = int(total[1])
        elif failure := FAILURE.match(line):
            tally.failures.append(failure[1])
    _flush(held)
    tally.clean_exit = process.wait() == 0
    return tally


def report(selection: Selection, tallies: list[Tally], seconds: float) -> int:
    """A scenario that was selected and did not pass has failed, even if it never ran."""
    clean = all(tally.clean_exit for tally in tallies)
    if selection.dry_run:
        return 0 if clean else 1
    passed = sum(tally.passed for tally in tallies)
    failed = len(selection.shared) + len(selection.serial) - passed
    print(f"\nThe stories took {seconds:.0f} seconds.")
    for failure in sorted(failure for tally in tallies for failure in tally.failures):
        print(f"FAILED {failure}")
    print(f"stories: {passed} passed, {failed} failed")
    return 0 if clean and not failed else 1


def _flush(lines: list[str]) -> None:
    sys.stdout.write("".join(lines))
    lines.clear()


def _playing(players: Processes) -> list[str]:
    return [name for name in players.running() if name.startswith("behave-")]
