"""Importing mail. Each batch is one commit, so it can be stopped at any moment and run again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO

from sqlalchemy import func, select

from threadpost.accounts.people import Person
from threadpost.core.database import Database
from threadpost.core.settings import MIB
from threadpost.files.holds import reserve
from threadpost.files.stage import describe_file
from threadpost.files.store import BlobStore
from threadpost.mailbox.archive.families import Staged
from threadpost.mailbox.archive.keep import keep_letters
from threadpost.mailbox.archive.letters import Letter, Unreadable, read_letter
from threadpost.mailbox.archive.sources import MailFile, read_file
from threadpost.mailbox.labels import NO_ROOM
from threadpost.mailbox.search.index import index_some
from threadpost.mailbox.search.tables import entries
from threadpost.mailbox.search.words import words_of

_BATCH_LETTERS = 250
_BATCH_BYTES = 4 * MIB


@dataclass(slots=True)
class Outcome:
    added: int = 0
    known: int = 0
    failed: int = 0
    files: float = 0


@dataclass(slots=True)
class Batch:
    letters: list[Letter]
    complaints: list[str]
    files: float = 0
    """How many files have been read so far."""
    size: int = 0


def read_batches(files: Iterable[MailFile]) -> Iterator[Batch]:
    batch = Batch([], [])
    for done, file in enumerate(files):
        try:
            for source in read_file(file):
                try:
                    batch.letters.append(read_letter(source))
                except Unreadable as error:
                    batch.complaints.append(f"{source.where}: {error}")
                batch.size += len(source.content or b"")
                batch.files = done + source.share
                if len(batch.letters) >= _BATCH_LETTERS or batch.size >= _BATCH_BYTES:
                    yield batch
                    batch = Batch([], [])
        except OSError as error:
            batch.complaints.append(f"{file.path}: {error.strerror}")
    yield batch


def import_batches(
    db: Database,
    store: BlobStore,
    owner: Person,
    batches: Iterable[Batch],
    report: Callable[[Outcome, list[str]], None],
) -> Outcome:
    outcome, fresh, named = Outcome(), set[int](), set[str]()
    for batch in batches:
        staged = _stage(db, store, batch.letters)
        with db.transaction() as tx:
            added, left_out = keep_letters(tx, owner, staged, fresh)
        batch.complaints += [f"the label {one}: {NO_ROOM}" for one in left_out if one not in named]
        named.update(left_out)
        index_everything(db)
        outcome.added += added
        outcome.known += len(staged) - added
        outcome.failed += len(batch.complaints)
        outcome.files = max(outcome.files, batch.files)
        report(outcome, batch.complaints)
    _compact(db, outcome.added)
    return outcome


def index_everything(db: Database) -> None:
    """In commits of its own, so that a running server never waits long for its turn."""
    is_more = True
    while is_more:
        with db.transaction() as tx:
            is_more = index_some(tx)


def _compact(db: Database, added: int) -> None:
    """It halves the time of a search, and is worth its cost if most of the index is new."""
    with db.snapshot() as tx:
        is_more = 2 * added > tx.scalar(select(func.count()).select_from(entries))
    is_first_step = True
    while is_more:
        with db.transaction() as tx:
            is_more, is_first_step = words_of(tx).compact(tx, is_first_step), False


def _stage(db: Database, store: BlobStore, letters: list[Letter]) -> list[Staged]:
    """The bytes of the files are on disk before the letters that hold them are committed."""
    enclosures = [one for letter in letters for one in letter.enclosures]
    now = db.clock.now()
    files = [describe_file(BytesIO(data), name, kind, None, now) for name, kind, data in enclosures]
    if files:
        with db.transaction() as tx:
            files = [reserve(tx, file) for file in files]
    for file, enclosure in zip(files, enclosures, strict=True):
        store.put(file.key, BytesIO(enclosure.content))
    remaining = iter(files)
    return [Staged(letter, [next(remaining) for _ in letter.enclosures]) for letter in letters]
