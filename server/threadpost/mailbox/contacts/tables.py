from sqlalchemy import Boolean, Column, Table, Text

from threadpost.core.schema import Moment, Name, RowId, metadata

# Learning from a message twice changes nothing. Like the index that it is written with, the
# table has no foreign key, whose check could wait for a lock.
contacts = Table(
    "contacts",
    metadata,
    Column("account_id", RowId, primary_key=True),
    Column("address", Name, primary_key=True),
    Column("name", Text, nullable=False),
    Column("words", Text, nullable=False),  # of the name and address, folded, each after a space
    Column("written_to", Boolean, nullable=False),
    Column("last_message_at", Moment, nullable=False),
    Column("removed_at", Moment),
    sqlite_with_rowid=False,
)
