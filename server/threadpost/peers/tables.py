from sqlalchemy import Boolean, Column, LargeBinary, Table, Text

from threadpost.core.schema import Json, Moment, Name, metadata

peers = Table(
    "peers",
    metadata,
    Column("domain", Name, primary_key=True),
    Column("descriptor", Text),  # NULL until one is pinned
    Column("retired_keys", Json, nullable=False),  # each with when we first saw it retired
    Column("fetched_at", Moment),
    Column("failed_at", Moment),
    Column("failing_since", Moment),
    Column("not_federated", Boolean, nullable=False),
    Column("written_to", Boolean, nullable=False),
)

# Every key that this Domain has signed with. One is current; see succession.py.
own_keys = Table(
    "own_keys",
    metadata,
    Column("public_key", Name, primary_key=True),
    Column("retired_at", Moment),
    Column("successor", LargeBinary),
)

blocked_peers = Table("blocked_peers", metadata, Column("pattern", Name, primary_key=True))
