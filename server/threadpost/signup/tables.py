from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Table

from threadpost.core.schema import Moment, RowId, metadata

# An account without a row has notifications on, and has had none yet.
notifications = Table(
    "notifications",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("enabled", Boolean, nullable=False),
    Column("through", BigInteger, nullable=False),  # the last change that was looked at
    Column("quiet_until", Moment, nullable=False),
)
