from sqlalchemy import Column, Index, Table

from threadpost.core.schema import Name, RowId, metadata

# Every Message-ID that an account's imported mail had or referred to. A row outlives its thread
# when that is deleted, and then counts for nothing.
imported_ids = Table(
    "imported_ids",
    metadata,
    Column("account_id", RowId, primary_key=True),
    Column("header", Name, primary_key=True),
    Column("thread_id", RowId, nullable=False),
    Column("message_id", RowId),
    Index(None, "thread_id"),
    sqlite_with_rowid=False,
)
