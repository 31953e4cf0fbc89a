"""Alembic runs this, for `threadpost migrate` and for its own command."""

from alembic import context
from sqlalchemy import Connection

from threadpost.core.all_tables import all_tables
from threadpost.core.database import Database
from threadpost.core.settings import find_data_dir, load_settings


def _run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=all_tables(), render_as_batch=True)
    context.run_migrations()


if connection := context.config.attributes.get("connection"):
    _run(connection)
else:
    with Database(load_settings(find_data_dir())).transaction() as tx:
        _run(tx.connection)
