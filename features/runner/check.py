"""Runs the linters, the tests and the stories, and lists what it left out."""

import argparse
import os
import re
import shlex
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from features.stack.processes import Processes
from features.stack.record import stack_folder

from .lifecycle import holding

LINTERS = ["ruff check", "ruff format --check", "lint-imports", "mypy"]
SUITES = [
    "pytest -q -rfEs --ignore tests/browser --ignore tests/crash --ignore tests/postgres",
    "pytest -q -rfEs tests/browser tests/crash",
    "./run.sh --local --jobs 2",
]
WITH_CONTAINERS = ["pytest -q -rfEs tests/postgres"]
ONLY_WITH_ALL = [
    "./run.sh --docker --jobs 2",
    "./run.sh --local --postgres --jobs 2",
    "pytest -q -rfEs tests/api --database postgres",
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
    with holding(stack_folder() / "check"):
        # Containers change the machine's network interfaces, at which Chromium drops its requests.
        results = run_all(SUITES + LINTERS)
        results += run_all((ONLY_WITH_ALL if everything else []) + WITH_CONTAINERS)
    summarize(results, left_out=[] if everything else ONLY_WITH_ALL)
    return 0 if all(result.passed for result in results) else 1


def run_all(commands: list[str]) -> list[Result]:
    """Several at once: each has its own ports and folders."""
    processes, pool = Processes(stack_folder() / "check"), ThreadPoolExecutor(AT_ONCE)
    processes.end(processes.running())
    try:
        names = ("-".join(re.findall(r"\w+", command)) for command in commands)
        return list(pool.map(lambda *check: run(processes, *check), names, commands))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        processes.end(processes.running(), signal.SIGINT)


def run(processes: Processes, name: str, command: str) -> Result:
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
