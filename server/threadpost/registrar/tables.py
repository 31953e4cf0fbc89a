from sqlalchemy import Boolean, Column, ForeignKey, Table

from threadpost.core.schema import Moment, Name, RowId, metadata

# One row for each account that was made for an External address.
mailboxes = Table(
    "mailboxes",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("address", Name, nullable=False, unique=True),
    Column("real_email", Name, nullable=False),
    Column("hash", Name, nullable=False, index=True),
    Column("record_id", Name, nullable=False),
    Column("state", Name, nullable=False),
    Column("inviter", Name),
    Column("moved_to", Name),
    Column("told_by", Name),
    Column("moved_at", Moment),
)

# Where claimed addresses went. `source` is the Registrar that says so, which may be this one.
bindings = Table(
    "bindings",
    metadata,
    Column("hash", Name, primary_key=True),
    Column("source", Name, primary_key=True),
    Column("canonical", Name, nullable=False),
    Column("forward_canonical", Name),
    Column("issued_at", Moment, nullable=False),
    Column("expires_at", Moment, nullable=False),
    sqlite_with_rowid=False,
)

opt_outs = Table("opt_outs", metadata, Column("hash", Name, primary_key=True))

# The first answer to each claim, for its repeats.
claims = Table(
    "claims",
    metadata,
    Column("sender", Name, primary_key=True),
    Column("claim_id", Name, primary_key=True),
    Column("accepted", Boolean, nullable=False),
    Column("at", Moment, nullable=False),
    sqlite_with_rowid=False,
)

# The claims that this Domain's own people have made, until their bindings are released.
own_claims = Table(
    "own_claims",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True),
    Column("registrar", Name, primary_key=True),
    Column("hash", Name, primary_key=True),
    sqlite_with_rowid=False,
    info={"outlives_account": True},
)
