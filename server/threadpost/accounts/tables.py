from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    LargeBinary,
    Table,
    Text,
)

from threadpost.core.schema import Json, Moment, Name, RowId, metadata, only_where, row_id

accounts = Table(
    "accounts",
    metadata,
    row_id(),
    Column("address", Name, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    Column("state", Name, nullable=False),
    Column("password_hash", Text),
    Column("real_email", Name, index=True),
    Column("real_email_hash", Name, index=True),  # once it is confirmed, for a Registrar's lookups
    Column("created_at", Moment, nullable=False),
    Index(
        "accounts_confirmed_email_key",
        "real_email",
        unique=True,
        **only_where("state IN ('active', 'disabled')"),
    ),
)

# Every address that was ever given out, an account's own among them. Its row outlives the account.
addresses = Table(
    "addresses",
    metadata,
    Column("address", Name, primary_key=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), nullable=False, index=True),
    sqlite_with_rowid=False,
    info={"outlives_account": True},
)

# API tokens too, so that the gate asks one table. They are the rows with scopes.
sessions = Table(
    "sessions",
    metadata,
    row_id(),
    Column("token_hash", LargeBinary, nullable=False, unique=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), nullable=False, index=True),
    Column("scopes", Name),  # with spaces between
    Column("name", Text, nullable=False),  # a token's, or a session's User-Agent
    Column("ip", Text),
    Column("created_at", Moment, nullable=False),
    Column("expires_at", Moment, nullable=False),
)

known_clients = Table(
    "known_clients",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True),
    Column("network", Name, primary_key=True),
    Column("at", Moment, nullable=False),  # its last sign-in
    sqlite_with_rowid=False,
)

second_factors = Table(
    "second_factors",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("sealed_secret", LargeBinary, nullable=False),
    Column("enabled", Boolean, nullable=False),
    Column("last_step", BigInteger, nullable=False),
    Column("recovery_hashes", Json, nullable=False),
)

audit_events = Table(
    "audit_events",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True),
    row_id(),
    Column("at", Moment, nullable=False),
    Column("event", Name, nullable=False),
    Column("ip", Text),
    sqlite_with_rowid=False,
)

links = Table(
    "links",
    metadata,
    row_id(),
    Column("purpose", Name, nullable=False),
    Column("account_id", RowId, index=True),
    Column("about", Json, nullable=False),
    Column("url", Text, nullable=False),
    Column("lifetime", BigInteger, nullable=False),
    Column("state", Name, nullable=False),
    Column("forget_at", Moment, nullable=False),
)

link_tokens = Table(
    "link_tokens",
    metadata,
    Column("token_hash", LargeBinary, primary_key=True),
    Column(
        "link_id", RowId, ForeignKey("links.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    Column("expires_at", Moment, nullable=False),
    sqlite_with_rowid=False,
)
