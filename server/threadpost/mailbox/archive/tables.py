from sqlalchemy import Column, Table

from threadpost.core.schema import Name, RowId, metadata

# A digest of every Message-ID that an account's imported mail had or referred to.
imported_ids = Table(
    "imported_ids",
    metadata,
    Column("account_id", RowId, primary_key=True),
    Column("digest", Name, primary_key=True),
    Column("thread_id", RowId, nullable=False, index=True),
    sqlite_with_rowid=False,
)
