"""Moving a stopped Domain to another database. A run that fails changes nothing."""

from contextlib import ExitStack, closing

from sqlalchemy import text
from sqlalchemy.exc import OperationalError

from threadpost.admin.progress import Progress
from threadpost.core.database import Database
from threadpost.core.durable_files import replacing
from threadpost.core.errors import SetupError
from threadpost.core.settings import SETTINGS_FILE, Settings
from threadpost.core.transaction import Transaction
from threadpost.migrations.upgrade import MOVED, check_revision
from threadpost.transfer.copy_rows import check_empty, copy_rows, open_at
from threadpost.transfer.settings_file import with_settings

_IN_USE = "The database is in use. Stop every `threadpost serve` and `threadpost worker` first."
_OTHER_PROCESSES = text("""
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'threadpost %'
        AND application_name <> current_setting('application_name')
""")


def move_database(settings: Settings, url: str, progress: Progress) -> int:
    """Returns the number of rows. The old database keeps them, and is marked as left."""
    file = settings.data_dir / SETTINGS_FILE
    new_settings = with_settings(file, {"database_url": url})
    with ExitStack() as stack:
        new = stack.enter_context(closing(open_at(settings, url)))
        with new.snapshot() as tx:  # before any lock, since it may be the old one by another name
            check_empty(tx)
        source = _hold_alone(stack.enter_context(closing(Database(settings))), stack)
        with new.transaction() as target:
            rows = copy_rows(source, target, progress)
        with replacing(file) as draft:
            draft.write(new_settings)
        source.execute(text("UPDATE alembic_version SET version_num = :mark"), mark=MOVED)
    return rows


def _hold_alone(db: Database, stack: ExitStack) -> Transaction:
    """No other process has the database open, and one that starts now waits, then is refused."""
    return (_hold_sqlite if db.backend.is_embedded else _hold_postgres)(db, stack)


def _hold_sqlite(db: Database, stack: ExitStack) -> Transaction:
    with db.transaction() as tx:  # these outlast it, on the writer's connection
        check_revision(tx)
        tx.execute(text("PRAGMA busy_timeout = 0")).close()
        tx.execute(text("PRAGMA locking_mode = EXCLUSIVE")).close()
    try:
        return stack.enter_context(db.transaction())
    except OperationalError:
        raise SetupError(_IN_USE) from None


def _hold_postgres(db: Database, stack: ExitStack) -> Transaction:
    tx = stack.enter_context(db.transaction())
    check_revision(tx)
    tx.execute(text("LOCK TABLE alembic_version"))  # every process reads it first
    if tx.scalar(_OTHER_PROCESSES):
        raise SetupError(_IN_USE)
    return tx
