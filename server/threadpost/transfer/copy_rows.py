"""Copying one database into an empty one of either kind, table by table from the metadata."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Table, func, inspect, select, text

from threadpost.admin.progress import Progress
from threadpost.core.all_tables import all_tables
from threadpost.core.database import Database
from threadpost.core.errors import SetupError
from threadpost.core.settings import Settings
from threadpost.core.transaction import Row, Transaction
from threadpost.mailbox.search.index import rebuild_index
from threadpost.mailbox.search.tables import entries
from threadpost.migrations.upgrade import prepare_for_schema, run_alembic

_ROWS_AT_ONCE = 200


def open_at(settings: Settings, url: str | Path) -> Database:
    """The same Domain on another database, or on an SQLite file."""
    url = f"sqlite:///{quote(str(url))}" if isinstance(url, Path) else url
    return Database(settings.model_copy(update={"database_url": url}))


def copied_tables() -> list[Table]:
    """Parents first. The search index has another form on each database, and is made again."""
    return [table for table in all_tables().sorted_tables if table is not entries]


def check_empty(tx: Transaction) -> None:
    if inspect(tx.connection).get_table_names():
        raise SetupError(f"{tx.connection.engine.url.database} holds data. Give an empty database.")


def copy_rows(source: Transaction, target: Transaction, progress: Progress) -> int:
    """Makes the schema too, so a failure leaves the target empty. Returns the number of rows."""
    prepare_for_schema(target)
    check_empty(target)
    run_alembic(target.connection, "head")
    tables = copied_tables()
    total = sum(source.scalar(select(func.count()).select_from(table)) for table in tables)
    copied, compared = (_counter(progress, stage, total) for stage in ("Copying", "Comparing"))
    sent = {table: _copy(source, target, table, copied) for table in tables}
    for table in tables:
        if sum(map(_fingerprint, _pages(target, table, compared))) != sent[table]:
            raise SetupError(f"The copy of the table {table.name} differs. Nothing has changed.")
    rebuild_index(target)
    if target.on_postgres:
        target.execute(text("ANALYZE"))  # or its first plans would be for empty tables
    return total


def _copy(
    source: Transaction, target: Transaction, table: Table, count: Callable[[int], None]
) -> int:
    fingerprint = 0
    for rows in _pages(source, table, count):
        target.insert(table, [row._asdict() for row in rows])
        fingerprint += _fingerprint(rows)
    return fingerprint


def _pages(tx: Transaction, table: Table, count: Callable[[int], None]) -> Iterator[Sequence[Row]]:
    query = select(table).execution_options(yield_per=_ROWS_AT_ONCE)
    with tx.connection.execute(query) as result:
        for rows in result.partitions():
            yield rows
            count(len(rows))


def _fingerprint(rows: Iterable[Row]) -> int:
    """A sum of hashes: every value of every row counts, and their order does not."""
    return sum(int.from_bytes(hashlib.sha256(ascii(tuple(row)).encode()).digest()) for row in rows)


def _counter(progress: Progress, stage: str, total: int) -> Callable[[int], None]:
    done = 0

    def count(rows: int) -> None:
        nonlocal done
        done += rows
        progress(f"{stage} rows", done, total)

    return count
