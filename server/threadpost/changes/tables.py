from sqlalchemy import BigInteger, Column, ForeignKey, Table

from threadpost.core.schema import Json, Moment, Name, RowId, metadata

feeds = Table(
    "feeds",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("latest", BigInteger, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    Column("account_id", RowId, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("type", Name, nullable=False),
    Column("about", Json, nullable=False),
    sqlite_with_rowid=False,
)
