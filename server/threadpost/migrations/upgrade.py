"""Bringing a database to this release's schema, or refusing one that has another."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from threadpost.core.database import Database
from threadpost.core.errors import SetupError
from threadpost.core.sqlite import Sqlite
from threadpost.core.transaction import Transaction

_FOLDER = Path(__file__).parent
REVISIONS = sorted(path.name[:4] for path in (_FOLDER / "versions").glob("[0-9]*.py"))
MOVED = "moved"
"""Stands in place of the revision, so that no process takes up a database that was left behind."""

_ONE_AT_A_TIME = text("SELECT pg_advisory_xact_lock(hashtext('threadpost migrations'))")


def revision_of(connection: Connection) -> str | None:
    """Read without Alembic, whose import would slow every start."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision == MOVED:
        raise SetupError(
            "The Domain has left this database, by `threadpost move-database`. "
            "Set database_url, or THREADPOST_DATABASE_URL, to the new one."
        )
    if revision is not None and revision not in REVISIONS:
        raise SetupError(f"The database has schema {revision}, of a newer Threadpost. Upgrade it.")
    return revision


def check_schema(db: Database) -> None:
    with db.snapshot() as tx:
        check_revision(tx)


def check_revision(tx: Transaction) -> None:
    if revision_of(tx.connection) != REVISIONS[-1]:
        raise SetupError("The database's schema is out of date. Run `threadpost migrate`.")


def migrate(db: Database) -> bool:
    """Whether there was anything to do. It is one transaction, so a kill leaves the old schema."""
    with db.snapshot() as tx:
        if revision_of(tx.connection) == REVISIONS[-1]:
            return False
    with db.transaction() as tx:
        prepare_for_schema(tx)
        revision = revision_of(tx.connection)
        if revision not in (None, REVISIONS[-1]) and isinstance(db.backend, Sqlite):
            aside = Path(f"{db.backend.path}.schema-{revision}")
            aside.unlink(missing_ok=True)
            copy_sqlite(db.backend.path, aside)
        run_alembic(tx.connection, "head")
    return True


def prepare_for_schema(tx: Transaction) -> None:
    if tx.on_postgres:
        tx.execute(_ONE_AT_A_TIME)
        if (encoding := tx.scalar(text("SHOW server_encoding"))) != "UTF8":
            raise SetupError(f"The database is in {encoding}. Create it with ENCODING 'UTF8'.")


def run_alembic(connection: Connection, revision: str, *, down: bool = False) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "threadpost:migrations")
    (command.downgrade if down else command.upgrade)(settings, revision)


def copy_sqlite(path: Path, copy: Path) -> None:
    """One consistent state, while others go on writing."""
    copy.touch(0o600)
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
