"""Import and export, with their progress bars."""

import gc
import multiprocessing
from collections.abc import Iterator
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path

import typer

from threadpost.accounts.people import Person, get_person
from threadpost.core.addresses import typed_address
from threadpost.core.database import Database
from threadpost.core.durable_files import replacing
from threadpost.core.errors import SetupError
from threadpost.files.store import open_blob_store
from threadpost.mailbox.archive.exporting import as_mbox, list_exportable
from threadpost.mailbox.archive.importing import Batch, Outcome, import_batches, read_batches
from threadpost.mailbox.archive.sources import MailFile, find_files
from threadpost_cli.listing import printable
from threadpost_cli.opening import open_database
from threadpost_cli.progress import showing_progress


def run_import(address: str, path: Path) -> Outcome:
    files = find_files(path)
    gc.freeze()
    with closing(_Reader(files)) as reader, open_database() as db, showing_progress() as show:

        def report(done: Outcome, complaints: list[str]) -> None:
            for complaint in complaints:
                typer.echo(f"Skipped {printable(complaint)}.", err=True)
            show("Importing", round(1000 * done.files), 1000 * len(files))

        store = open_blob_store(db.settings)
        return import_batches(db, store, _find_owner(db, address), reader.batches(), report)


def run_export(address: str, path: Path) -> int:
    if path.exists():
        raise SetupError(f"{path} exists already. Choose another name.")
    count = 0
    with open_database() as db, showing_progress() as show:
        owner = _find_owner(db, address)
        with db.snapshot() as tx:
            message_ids = list_exportable(tx, owner.id)
        with replacing(path) as file:
            for entry in as_mbox(db, open_blob_store(db.settings), owner.id, message_ids):
                file.write(entry)
                count += 1
                show("Exporting", count, len(message_ids))
    return count


def _find_owner(db: Database, address: str) -> Person:
    try:
        with db.snapshot() as tx:
            return get_person(tx, typed_address(address))
    except ValueError as error:
        raise SetupError(f"{error}.") from None


class _Reader:
    """Reading mail costs as much as storing it, so another process does that, a batch ahead.

    Start it before the database is opened: no connection may cross a fork.
    """

    def __init__(self, files: list[MailFile]) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=self._read, args=[files, theirs], daemon=True)
        self._process.start()
        theirs.close()

    def _read(self, files: list[MailFile], pipe: "Connection[Batch | None, None]") -> None:
        self._pipe.close()  # so that it ends when the command is killed
        try:
            for batch in read_batches(files):
                pipe.send(batch)
            pipe.send(None)
        except (BrokenPipeError, KeyboardInterrupt):
            return

    def batches(self) -> Iterator[Batch]:
        try:
            yield from iter(self._pipe.recv, None)
        except EOFError:
            raise SetupError("Reading stopped early. What was imported so far is kept.") from None

    def close(self) -> None:
        self._process.terminate()
        self._process.join()
