"""Runs the linters, the tests and the stories, and lists what it left out."""

import argparse
import os
import re
import shlex
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from features.stack.processes import Processes
from features.stack.record import stack_folder

from .lifecycle import holding

DOCKER_STORIES = "./run.sh --docker --jobs 2"
POSTGRES_STORIES = "./run.sh --local --postgres --jobs 2"
POSTGRES_TESTS = "pytest -q -rfEs tests/api --database postgres"
ONLY_WITH_ALL = [DOCKER_STORIES, POSTGRES_STORIES, POSTGRES_TESTS]
# Chains run side by side, the longest first. The checks of one chain run in turn.
CHAINS = [
    # Containers change the machine's network interfaces, at which Chromium drops its requests.
    ["pytest -q -rfEs tests/browser", DOCKER_STORIES, "pytest -q -rfEs tests/postgres"],
    ["pytest -q -rfEs --ignore tests/browser --ignore tests/crash --ignore tests/postgres"],
    [POSTGRES_TESTS],
    [POSTGRES_STORIES],
    ["./run.sh --local --jobs 2"],
    ["pytest -q -rfEs tests/crash"],
    ["ruff check", "ruff format --check", "lint-imports", "mypy"],
]
AT_ONCE = 3  # more than a small machine has cores, since each spends much of its time waiting


@dataclass(frozen=True)
class Result:
    command: str
    passed: bool
    seconds: float
    output: str


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./check.sh", description=__doc__)
    parser.add_argument(
        "--all",
        action="store_true",
        help="add Docker and PostgreSQL, and fail when anything that a test needs is missing",
    )
    everything = parser.parse_args(arguments).all
    if everything or os.environ.get("CI") == "true":
        os.environ["REQUIRE_ALL"] = "1"
    left_out = [] if everything else ONLY_WITH_ALL
    with holding(stack_folder() / "check"):
        results = run_all([[one for one in chain if one not in left_out] for chain in CHAINS])
    summarize(results, left_out)
    return 0 if all(result.passed for result in results) else 1


def run_all(chains: list[list[str]]) -> list[Result]:
    """Several at once: each has its own ports and folders."""
    processes, pool = Processes(stack_folder() / "check"), ThreadPoolExecutor(AT_ONCE)
    ended = threading.Event()

    def run_chain(commands: list[str]) -> list[Result]:
        return [run(processes, command) for command in commands if not ended.is_set()]

    processes.end(processes.running())
    try:
        return [result for results in pool.map(run_chain, chains) for result in results]
    finally:
        ended.set()
        pool.shutdown(wait=False, cancel_futures=True)
        processes.end(processes.running(), signal.SIGINT)


def run(processes: Processes, command: str) -> Result:
    name = "-".join(re.findall(r"\w+", command))
    log, started = processes.log_file(name), time.monotonic()
    log.unlink(missing_ok=True)
    print(f"Started {command} (tail -f {os.path.relpath(log)})\n", end="")
    status = processes.start(name, shlex.split(command)).wait()
    result = Result(
        command, status == 0, time.monotonic() - started, log.read_text(errors="replace")
    )
    shown = result.output.splitlines()[-3 if result.passed else 0 :]
    print("\n".join([f"\n=== {command}", *shown, ""]), end="")
    return result


def summarize(results: list[Result], left_out: list[str]) -> None:
    print()
    for result in results:
        print(f"{'ok' if result.passed else 'FAILED':8}{result.seconds:4.0f} s  {result.command}")
    for command in left_out:
        print(f"left out: {command}, which only --all runs")
    for line in (line for result in results for line in result.output.splitlines()):
        if line.startswith("SKIPPED "):
            print(f"left out: {line.removeprefix('SKIPPED ')}")
