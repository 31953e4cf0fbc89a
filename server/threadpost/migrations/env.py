"""Alembic runs this, for `threadpost migrate` and for its own command."""

from alembic import context
from sqlalchemy import Connection

from threadpost.core.all_tables import all_tables
from threadpost.core.database import Database
from threadpost.core.settings import find_data_dir, load_settings


def _run(connection: Connection) -> None:
    metadata = all_tables()
    for index in (index for table in metadata.tables.values() for index in table.indexes):
        index.dialect_kwargs.update(index.info)  # see `only_where`
    context.configure(connection=connection, target_metadata=metadata, render_as_batch=True)
    context.run_migrations()


if connection := context.config.attributes.get("connection"):
    _run(connection)
else:
    with Database(load_settings(find_data_dir())).transaction() as tx:
        _run(tx.connection)
