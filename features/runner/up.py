"""Starts five Domains, and prints their URLs and sign-ins.

A stack that is already up is restarted, with its data, on the code as it is now.
"""

import argparse

from features.stack.record import stack_folder

from . import lifecycle


def main(arguments: list[str]) -> int:
    options, compose_arguments = parse(arguments)
    folder, kind = stack_folder(), "docker" if options.docker or compose_arguments else "local"
    with lifecycle.holding(folder):
        lifecycle.remove_leftovers()
        lifecycle.stop(folder, reset=False)
        record = lifecycle.new_record(folder, kind, options.postgres, documented_ports=True)
        print(f"Starting {record}…")
        status = 1
        try:
            lifecycle.start(folder, record, compose_arguments)
            status = lifecycle.on_stack(folder, "welcome")
        finally:
            if status != 0:
                lifecycle.stop(folder, reset=False)
    return status


def parse(arguments: list[str]) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        prog="./up.sh",
        description=__doc__,
        epilog="Other arguments, such as --build, go to `compose up` and imply --docker.",
        allow_abbrev=False,
    )
    add_stack_options(parser)
    options, compose_arguments = parser.parse_known_args(arguments)
    if options.local and compose_arguments:
        parser.error(f"--local takes no compose arguments: {' '.join(compose_arguments)}")
    return options, compose_arguments


def add_stack_options(parser: argparse.ArgumentParser) -> None:
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--local", action="store_true", help="processes on this machine (default)")
    kind.add_argument("--docker", action="store_true", help="the containers of compose.yaml")
    parser.add_argument("--postgres", action="store_true", help="PostgreSQL in place of SQLite")
