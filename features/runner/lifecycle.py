"""Brings a stack of either kind up and down in a folder, and keeps two runs off one stack."""

import fcntl
import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from features.stack import StackError
from features.stack.compose_machine import ComposeMachine, project_name
from features.stack.local import LocalMachine
from features.stack.ports import choose_ports
from features.stack.record import ROOT, Record, stack_folder


class InUse(StackError):
    pass


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """The kernel frees the lock when its holder dies, which is how leftovers are recognized."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InUse(f"Another run is using the stack in {folder}. Wait for it.") from None
        yield


def new_record(folder: Path, kind: str, postgres: bool, documented_ports: bool) -> Record:
    database = "postgres" if postgres else "sqlite"
    ports = choose_ports(documented_ports)
    return Record(kind, database, current_commit(), ports, project_name(folder))


def start(folder: Path, record: Record, compose_arguments: Sequence[str] = ()) -> None:
    record.save(folder)
    if record.kind == "docker":
        ComposeMachine(folder).up(record, compose_arguments)
    else:
        LocalMachine(folder).up(record)


def stop(folder: Path, reset: bool) -> None:
    LocalMachine(folder).down(reset)
    record = Record.load(folder)
    if ComposeMachine.marker(folder).exists() and (reset or (record and record.kind == "docker")):
        ComposeMachine(folder).down(reset)
    Record.forget(folder)


def on_stack(folder: Path, command: str, arguments: Sequence[str] = ()) -> int:
    """Runs one of this package's commands where it can reach the stack."""
    if Record.load(folder).kind == "docker":
        return ComposeMachine(folder).run("python", "-m", "features.runner", command, *arguments)
    os.environ["STACK_DIR"] = str(folder)
    return import_module(f"features.runner.{command}").main(arguments)


@contextmanager
def own_stack(kind: str, postgres: bool) -> Iterator[Path]:
    """A folder for a stack that lasts one run, apart from the data of the one that up.sh starts."""
    folder = stack_folder() / f"own-{kind}{'-postgres' if postgres else ''}"
    with holding(folder):
        stop(folder, reset=True)
        try:
            yield folder
        finally:
            stop(folder, reset=True)


def remove_leftovers() -> None:
    """The stacks of runs that were killed."""
    for record_file in stack_folder().glob("own-*/stack.json"):
        with suppress(InUse), holding(record_file.parent):
            print(f"Removing what a killed run left in {record_file.parent}")
            stop(record_file.parent, reset=True)


def current_commit() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "describe", "--always", "--dirty"]
        return (
            subprocess.check_output(command, cwd=ROOT, stderr=subprocess.DEVNULL).decode().strip()
        )
    return "unknown"
