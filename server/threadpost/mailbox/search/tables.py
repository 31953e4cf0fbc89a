from sqlalchemy import Column, Integer, Table, Text, UniqueConstraint

from threadpost.core.schema import RowId, metadata, row_id

FIELDS = ("subject", "sender", "recipients", "filenames", "marks")
"""The short texts of a message. `marks` holds words of our own, such as who may read it."""

# One row for each indexed message. Its id follows `sent_at`, and is also the id of its row in
# `search_words`, a table that each database has in its own form. There is no foreign key, since
# checking one would make the indexer wait for the locks of threads.
entries = Table(
    "search_entries",
    metadata,
    row_id(),
    Column("message_id", RowId, nullable=False),
    Column("thread_id", RowId, nullable=False),
    Column("arrival", Integer, nullable=False),
    *(Column(name, Text, nullable=False) for name in FIELDS),
    UniqueConstraint("thread_id", "arrival"),
    info={"own_migration": True},
)
