from sqlalchemy import Column, Table

from threadpost.core.schema import Json, Moment, Name, metadata

nonces = Table(
    "nonces",
    metadata,
    Column("sender", Name, primary_key=True),
    Column("nonce", Name, primary_key=True),
    Column("at", Moment, nullable=False),
    sqlite_with_rowid=False,
)

# Each accepted envelope, with what its answer said (5.4).
receipts = Table(
    "receipts",
    metadata,
    Column("envelope_id", Name, primary_key=True),
    Column("origin", Name, primary_key=True),
    Column("refused", Json),
    Column("at", Moment, nullable=False),
    sqlite_with_rowid=False,
)
