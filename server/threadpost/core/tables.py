from sqlalchemy import BigInteger, Column, LargeBinary, Table, Text

from threadpost.core.schema import Moment, Name, RowId, metadata

rate_windows = Table(
    "rate_windows",
    metadata,
    Column("key", Name, primary_key=True),
    Column("ends_at", Moment, nullable=False),
    Column("used", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

first_answers = Table(
    "first_answers",
    metadata,
    Column("account_id", RowId, primary_key=True),
    Column("key", Name, primary_key=True),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("about", Name),  # the thread or draft, whose deletion takes the answer with it
    Column("answer", Text, nullable=False),
    Column("expires_at", Moment, nullable=False, index=True),
)
