"""Runs the stories on the stack that is up, or on a local one of its own.

Naming a stack or a database always starts a new stack, which is deleted afterwards.
"""

import argparse
import random
from pathlib import Path

from features.stack.record import Record, stack_folder

from . import lifecycle
from .selection import Selection
from .up import add_stack_options


def main(arguments: list[str]) -> int:
    options, behave_arguments = parse(arguments)
    Selection.of(behave_arguments)  # A mistake in them should not cost the start of a stack.
    seed = options.seed or (random.randrange(1, 1_000_000) if options.shuffle else 0)
    plan = [str(options.jobs), str(seed), *behave_arguments]
    named = options.local or options.docker or options.postgres
    if not named and (record := Record.load(stack_folder())):
        with lifecycle.holding(stack_folder()):
            announce(record, seed)
            return lifecycle.on_stack(stack_folder(), "play", plan)
    kind = "docker" if options.docker else "local"
    with lifecycle.own_stack(kind, options.postgres) as folder:
        return play_on_new_stack(folder, kind, options.postgres, seed, plan)


def play_on_new_stack(folder: Path, kind: str, postgres: bool, seed: int, plan: list[str]) -> int:
    record = lifecycle.new_record(folder, kind, postgres, documented_ports=False)
    announce(record, seed)
    lifecycle.start(folder, record)
    return lifecycle.on_stack(folder, "play", plan)


def announce(record: Record, seed: int) -> None:
    print(f"Testing {record}" + (f", shuffled by --seed {seed}" if seed else ""))
    if (commit := lifecycle.current_commit()) != record.commit:
        print(f"The checkout is now at {commit}; ./up.sh restarts the stack on it.")
    lifecycle.remove_leftovers()


def parse(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="./run.sh",
        description=__doc__,
        epilog="Other arguments go to behave: files, FILE:LINE, --tags, --name, --stop…",
        allow_abbrev=False,
    )
    add_stack_options(parser)
    parser.add_argument("--jobs", "-j", type=int, default=1, metavar="N", help="stories at once")
    parser.add_argument("--shuffle", action="store_true", help="run scenarios in a random order")
    parser.add_argument("--seed", type=int, metavar="N", help="repeat a shuffled order")
    options, behave_arguments = parser.parse_known_args(arguments)
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    return options, behave_arguments
