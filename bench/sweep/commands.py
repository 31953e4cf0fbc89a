"""Timing every command, once on each set. What would spoil a set runs on a restored copy."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from threadpost.accounts.people import get_person
from threadpost.mailbox.archive.importing import index_everything
from threadpost.threads.send import Send, send_one
from threadpost.threads.write import Content
from threadpost_cli.main import app

from . import cast
from .cast import new_name
from .peers import pin_peer
from .routes import MOST_GROWTH
from .sets import THREADPOST, DataSet, Shelf

_SLOW = {"backup", "restore", "verify", "export", "import", "move-database", "account delete"}
"""They read the whole data set, or the big account's tenth of it."""
_ABOUT_LINEAR = 15


def sweep_commands(shelf: Shelf, sets: dict[int, DataSet], *, slow_too: bool) -> list[str]:
    """Prints the table, and returns what was missed. The smaller set comes first."""
    tenth, large = operators = [_Operator(shelf, data) for data in sets.values()]
    for operator in operators:
        operator.run_quick_ones()
        if slow_too:
            operator.run_slow_ones()
    expected = set(_names()) - (set() if slow_too else _SLOW)
    missed = [f"{name}: nothing runs it" for name in sorted(expected - set(large.seconds))]
    print(f"{'seconds':24} a tenth    large    ratio")
    for name, seconds in large.seconds.items():
        ratio = seconds / tenth.seconds[name]
        print(f"{name:24}{tenth.seconds[name]:8.2f} {seconds:8.2f} {ratio:8.1f}")
        if ratio > (_ABOUT_LINEAR if name in _SLOW else MOST_GROWTH):
            missed.append(f"{name}: {ratio:.1f} times its time on the tenth")
    return missed


def _names() -> Iterator[str]:
    for name, command in typer.main.get_command(app).commands.items():
        yield from [f"{name} {verb}" for verb in getattr(command, "commands", ())] or [name]


class _Operator:
    def __init__(self, shelf: Shelf, data: DataSet) -> None:
        self._shelf, self._data = shelf, data
        self.seconds: dict[str, float] = {}

    def _run(self, name: str, *args: object, on: DataSet | None = None, status: int = 0) -> str:
        command, environment = [*name.split(), *map(str, args)], (on or self._data).environment
        began = time.perf_counter()
        done = subprocess.run(
            [*THREADPOST, *command], env=environment, capture_output=True, text=True
        )
        self.seconds[name] = time.perf_counter() - began
        assert done.returncode == status, f"{command}: {done.stdout}{done.stderr}"
        return done.stdout

    def run_quick_ones(self) -> None:
        """Those that ask a peer fail, since none answers."""
        address, peer = f"{new_name()}@{cast.DOMAIN}", f"{new_name()}.test"
        with self._shelf.scratch("new") as new:
            self._run("init", cast.DOMAIN, on=new)
        for name, *args in (["serve", "--port=0"], ["worker"]):
            began = time.perf_counter()
            with self._data.running(name, *args):
                self.seconds[name] = time.perf_counter() - began
        for name in ("migrate", "key rotate", "account list", "peer list"):
            self._run(name)
        self._run("doctor", status=1)
        for verb in ("add", "disable", "enable", "reset-password"):
            self._run(f"account {verb}", address)
        self._run("account alias", address, f"a{address}")
        self._run("peer refresh", cast.PEERS[0], status=1)
        for verb in ("block", "unblock"):
            self._run(f"peer {verb}", peer)
        with self._data.open() as db, db.transaction() as tx:
            send_one(tx, Send(get_person(tx, address), Content("Hello"), to=[f"friend@{peer}"]))
            pin_peer(tx, peer)
        [job] = json.loads(self._run("queue list", "--json", "--peer", peer))["items"]
        self._run("queue retry", "--peer", peer)
        self._run("queue drop", job["id"])
        self._run("peer forget", peer)

    def run_slow_ones(self) -> None:
        self._run("verify")
        with (
            TemporaryDirectory(dir=self._shelf.folder) as folder,
            self._shelf.scratch("restored") as copy,
        ):
            backup, mbox, moved = (Path(folder, name) for name in ("backup", "mbox", "moved"))
            self._run("export", cast.address(0), mbox)
            self._run("backup", backup)
            self._run("restore", backup, on=copy)
            with copy.open() as db:
                index_everything(db)
            self._run("import", cast.address(2), mbox, on=copy)
            self._run("account delete", "--yes", cast.address(0), on=copy)
            self._run("move-database", f"sqlite:///{moved}", on=copy)
