"""Stops the stack."""

import argparse

from features.stack.record import stack_folder

from . import lifecycle


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="./down.sh", description=__doc__)
    parser.add_argument("--reset", action="store_true", help="also delete data, logs and the clock")
    reset = parser.parse_args(arguments).reset
    with lifecycle.holding(stack_folder()):
        lifecycle.remove_leftovers()
        lifecycle.stop(stack_folder(), reset)
    print("The stack is down, and its data is", "deleted." if reset else "kept.")
    return 0
