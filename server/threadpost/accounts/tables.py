from sqlalchemy import Column, ForeignKey, LargeBinary, Table, Text

from threadpost.core.schema import Moment, Name, RowId, metadata, row_id

accounts = Table(
    "accounts",
    metadata,
    row_id(),
    Column("address", Name, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("state", Name, nullable=False),
    Column("password_hash", Text),
    Column("real_email", Name, index=True),
    Column("created_at", Moment, nullable=False),
)

# Every address that was ever given out, an account's own among them. No row is ever removed.
addresses = Table(
    "addresses",
    metadata,
    Column("address", Name, primary_key=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), nullable=False, index=True),
    sqlite_with_rowid=False,
)

sessions = Table(
    "sessions",
    metadata,
    row_id(),
    Column("token_hash", LargeBinary, nullable=False, unique=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), nullable=False, index=True),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment, nullable=False),
)
