"""Making a data folder from a backup. Nothing is overwritten, and the settings file comes last."""

import shutil
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import BadZipFile, ZipFile

from sqlalchemy import literal, select

from threadpost.accounts.links import UNSUBSCRIBE
from threadpost.accounts.mandates import revoke_mandates
from threadpost.accounts.set_password import access_tables
from threadpost.accounts.tables import accounts, link_tokens, links, sessions
from threadpost.admin.progress import Progress
from threadpost.admin.verify import list_blobs
from threadpost.changes.tables import changes, feeds
from threadpost.core.clock import real_now
from threadpost.core.database import Database
from threadpost.core.durable_files import replacing
from threadpost.core.errors import SetupError
from threadpost.core.settings import SETTINGS_FILE, Settings, load_settings
from threadpost.core.sqlite import Sqlite
from threadpost.core.transaction import Transaction
from threadpost.files.store import CHUNK_BYTES, open_blob_store
from threadpost.migrations.upgrade import copy_sqlite, migrate
from threadpost.peers.keyring import KEY_FILE
from threadpost.peers.tables import own_keys
from threadpost.registrar.purposes import DOWNLOAD, OPT_OUT
from threadpost.transfer.copy_rows import check_empty, copy_rows, open_at
from threadpost.transfer.layout import BLOBS, DATA_FILES, DATABASE, MANIFEST, Manifest
from threadpost.transfer.settings_file import with_settings


def restore(path: Path, folder: Path, overrides: dict[str, str], progress: Progress) -> Manifest:
    """`overrides` are settings that take the place of the backup's."""
    for taken in filter(Path.exists, [folder / SETTINGS_FILE, folder / KEY_FILE]):
        raise SetupError(f"{taken} exists, and restore overwrites nothing. Use a new --data-dir.")
    with path.open("rb") as file:
        try:
            archive, manifest = _read_checked(file, progress)
            folder.mkdir(0o700, parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".partial-", dir=folder) as stage:
                _Restore(archive, manifest, Path(stage), progress).run(folder, overrides)
        except BadZipFile as error:
            raise SetupError(f"{path} is damaged, or is no backup: {error}. Try another.") from None
    return manifest


def _read_checked(file: IO[bytes], progress: Progress) -> tuple[ZipFile, Manifest]:
    """Reading an entry to its end checks it. Damage shows as almost any exception."""
    try:
        archive = ZipFile(file)
        for done, entry in enumerate(archive.filelist, 1):
            with archive.open(entry) as content:
                while content.read(CHUNK_BYTES):
                    pass
            progress("Checking the backup", done, len(archive.filelist))
        return archive, Manifest.model_validate_json(archive.read(MANIFEST))
    except Exception as error:
        raise BadZipFile(str(error).partition("\n")[0]) from error


def _open(archive: ZipFile, prefix: str, name: str) -> IO[bytes]:
    """No name may lead out of the folder that is meant for it."""
    with suppress(KeyError):
        if {"", ".", ".."}.isdisjoint(name.split("/")):
            return archive.open(prefix + name)
    raise BadZipFile(f"it has no usable {prefix + name!r}")


class _Restore:
    def __init__(self, archive: ZipFile, manifest: Manifest, stage: Path, progress: Progress):
        self._archive = archive
        self._manifest = manifest
        self._stage = stage
        self._progress = progress

    def run(self, folder: Path, overrides: dict[str, str]) -> None:
        names = self._unpack_data_files(overrides)
        settings = load_settings(self._stage).model_copy(update={"data_dir": folder, **overrides})
        if settings.domain != self._manifest.domain:
            raise SetupError(f"The backup is of {self._manifest.domain}. Unset THREADPOST_DOMAIN.")
        with closing(Database(settings)) as db:
            with db.snapshot() as tx:
                check_empty(tx)
            self._fill(db)
        for name in sorted(names, key=lambda name: name == SETTINGS_FILE):
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with replacing(folder / name) as draft:
                    draft.write((self._stage / name).read_bytes())

    def _unpack_data_files(self, overrides: dict[str, str]) -> set[str]:
        entries = [name for name in self._archive.namelist() if name.startswith(DATA_FILES)]
        names = {SETTINGS_FILE, KEY_FILE, *(name.removeprefix(DATA_FILES) for name in entries)}
        for name in names:
            self._unpack(DATA_FILES, name)
        file = self._stage / SETTINGS_FILE
        file.write_bytes(with_settings(file, overrides))
        return names

    def _unpack(self, prefix: str, name: str) -> Path:
        path = self._stage / name
        with _open(self._archive, prefix, name) as content:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
        return path

    def _fill(self, db: Database) -> None:
        file = self._unpack("", DATABASE)
        with closing(open_at(db.settings, file)) as saved:
            migrate(saved)  # the backup may be of an earlier release
            with saved.transaction() as source:
                _end_what_clients_hold(source)
                _expire_links(source)
                revoke_mandates(source)  # a draft may have been sent, or called off, since
                source.execute(own_keys.delete())  # the key in the backup is the Domain's now
                self._store_files(source, db.settings)
            if isinstance(db.backend, Sqlite):  # page by page, which keeps the search index
                copy_sqlite(file, db.backend.path)
            else:
                with saved.snapshot() as source, db.transaction() as target:
                    copy_rows(source, target, self._progress)

    def _store_files(self, tx: Transaction, settings: Settings) -> None:
        store, wanted = open_blob_store(settings), list_blobs(tx, uploads_too=True)
        for done, blob in enumerate(wanted, 1):
            if blob.key not in self._manifest.lost_files:
                with _open(self._archive, BLOBS, blob.key) as content:
                    store.put(blob.key, content)
            self._progress("Restoring files", done, len(wanted))


def _expire_links(tx: Transaction) -> None:
    """One may have been used or withdrawn since. An email that is still queued gets a new token."""
    opening = select(links.c.id).where(links.c.purpose.not_in((UNSUBSCRIBE, OPT_OUT, DOWNLOAD)))
    tx.execute(link_tokens.update().where(link_tokens.c.link_id.in_(opening)).values(expires_at=0))


def _end_what_clients_hold(tx: Transaction) -> None:
    """A session may have been revoked since, and a cursor may count changes that are now lost.

    Each feed jumps to the time in microseconds, past any number that was ever given out, even by
    an earlier restore of this backup. So every old cursor is answered 410, and none is mistaken.
    """
    for table in (sessions, *access_tables(), changes, feeds):
        tx.execute(table.delete())
    fresh = select(accounts.c.id, literal(real_now() * 1000)).where(accounts.c.state != "deleted")
    tx.execute(feeds.insert().from_select(["account_id", "latest"], fresh))
