"""Backing up a Domain while it runs."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import SpooledTemporaryFile, TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from threadpost.admin.progress import Progress
from threadpost.admin.verify import Blob, check_blob, find_damage, is_still_attached, list_blobs
from threadpost.admin.vitals import BACKUP, mark
from threadpost.core.clock import real_now, rfc3339
from threadpost.core.database import Database
from threadpost.core.durable_files import replacing
from threadpost.core.errors import SetupError
from threadpost.core.settings import MIB
from threadpost.core.sqlite import Sqlite
from threadpost.files.holds import UPLOAD, release
from threadpost.files.store import BlobStore
from threadpost.files.tables import files
from threadpost.migrations.upgrade import copy_sqlite
from threadpost.peers.succession import follow_rotations
from threadpost.transfer.copy_rows import copy_rows, open_at
from threadpost.transfer.layout import BLOBS, DATA_FILES, DATABASE, MANIFEST, Manifest

_DATA_FILES = ("*.toml", "*.key", "*.json", "*.token", "*.pem", "*.crt", "templates/**/*")


def back_up(db: Database, store: BlobStore, path: Path, progress: Progress) -> Manifest:
    """The file appears only when it is whole and on disk."""
    if path.exists():
        raise SetupError(f"{path} exists. Give the name of a new file, or a folder.")
    if not path.parent.is_dir():
        raise SetupError(f"There is no folder {path.parent}.")
    with db.snapshot() as tx:
        follow_rotations(tx)
    with replacing(path) as file, ZipFile(file, "w", strict_timestamps=False) as archive:
        manifest = _Backup(db, store, archive, progress).write(path.parent)
    if not manifest.lost_files:
        with db.transaction() as tx:
            mark(tx, BACKUP)
    return manifest


class _Backup:
    def __init__(self, db: Database, store: BlobStore, archive: ZipFile, progress: Progress):
        self._db = db
        self._store = store
        self._archive = archive
        self._progress = progress
        self._saved: set[str] = set()

    def write(self, scratch: Path) -> Manifest:
        """A file may be deleted after the database is copied. The database is then copied again."""
        while True:
            with TemporaryDirectory(prefix=".partial-", dir=scratch) as folder:
                copy, made_at = Path(folder, DATABASE).absolute(), rfc3339(real_now())
                lost = self._save_state(copy)
                if all(is_still_attached(self._db, blob) for blob in lost):
                    self._archive.write(copy, DATABASE, ZIP_DEFLATED, compresslevel=1)
                    break
        self._save_data_files(self._db.settings.data_dir)
        keys = [blob.key for blob in lost]
        manifest = Manifest(domain=self._db.settings.domain, made_at=made_at, lost_files=keys)
        self._archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        return manifest

    def _save_data_files(self, folder: Path) -> None:
        for file in sorted(file for pattern in _DATA_FILES for file in folder.glob(pattern)):
            if file.is_file():
                self._archive.write(file, DATA_FILES + file.relative_to(folder).as_posix())

    def _save_state(self, file: Path) -> list[Blob]:
        """Copies the database and saves its files. Returns those that could not be had."""
        if isinstance(self._db.backend, Sqlite):
            copy_sqlite(self._db.backend.path, file)
        with closing(open_at(self._db.settings, file)) as copy, copy.transaction() as tx:
            if not self._db.backend.is_embedded:
                with self._db.snapshot() as source:
                    copy_rows(source, tx, self._progress)
            if damage := find_damage(tx):
                raise SetupError(f"Damaged {damage[0]}. Restore an earlier backup.")
            wanted = list_blobs(tx, uploads_too=True)
            for done, blob in enumerate(wanted, 1):
                if blob.key not in self._saved and not self._save(blob, file.parent):
                    # Perhaps an upload that is still arriving.
                    release(tx, (files.c.sha256 == blob.sha256) & (files.c.holder == UPLOAD))
                self._progress("Saving files", done, len(wanted))
            return [blob for blob in list_blobs(tx) if blob.key not in self._saved]

    def _save(self, blob: Blob, scratch: Path) -> bool:
        with SpooledTemporaryFile(32 * MIB, dir=str(scratch)) as content:
            if check_blob(self._store, blob, content):
                return False
            content.seek(0)
            with self._archive.open(BLOBS + blob.key, "w", force_zip64=True) as entry:
                shutil.copyfileobj(content, entry)
        self._saved.add(blob.key)
        return True
