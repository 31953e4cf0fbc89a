from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text

from threadpost.core.schema import Json, Moment, Name, RowId, metadata, only_where, row_id

jobs = Table(
    "jobs",
    metadata,
    row_id(),
    Column("kind", Name, nullable=False),
    Column("lane", Name, nullable=False),
    Column("peer", Name),
    Column("address", Name),
    Column("envelope_id", Name),
    Column("payload", Json, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("owed", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("due_at", Moment, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("failing_since", Moment),
    Column("lease", RowId),
    Column("leased_until", Moment, nullable=False),  # real time
    Column("finished_at", Moment),
    Column("error", Text),
    Index("jobs_queue_idx", "lane", "id", **only_where("finished_at IS NULL")),
    Index("jobs_finished_idx", "address", "id", **only_where("finished_at IS NOT NULL")),
)

attempts = Table(
    "attempts",
    metadata,
    Column("job_id", RowId, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    row_id(),
    Column("at", Moment, nullable=False),
    Column("status", Integer),
    Column("error", Text),
    Column("detail", Text),
    sqlite_with_rowid=False,
)

pauses = Table(
    "pauses",
    metadata,
    Column("lane", Name, primary_key=True),
    Column("until", Moment, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("rate_limited", Boolean, nullable=False),
    Column("doubted", Boolean, nullable=False),
)
