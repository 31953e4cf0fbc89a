from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, LargeBinary, Table, Text

from threadpost.core.schema import Json, Moment, Name, RowId, metadata

labels = Table(
    "labels",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True),
    Column("shelf", Name, primary_key=True),
    Column("name", Text, nullable=False),
    Column("color", Text),
    sqlite_with_rowid=False,
)

drafts = Table(
    "drafts",
    metadata,
    Column("id", Name, primary_key=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), nullable=False),
    Column("version", Integer, nullable=False),
    Column("updated_at", Moment, nullable=False),
    Column("thread_id", Name),  # as the API names it, so that a draft outlives its thread
    Column("send_at", Moment),
    Column("timer_id", RowId),  # the one job that may send it
    Column("error", Json),
    Column("size", BigInteger, nullable=False),
    Column("file_ids", Json, nullable=False),
    Column("recipients", Json, nullable=False),
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("body_html", Text),
    Index("drafts_order_idx", "account_id", "updated_at", "id"),
)

tickets = Table(
    "tickets",
    metadata,
    Column("ticket_hash", LargeBinary, primary_key=True),
    Column("token_hash", LargeBinary, nullable=False),  # of the session, which it does not outlive
    Column("path", Text, nullable=False),
    Column("expires_at", Moment, nullable=False, index=True),
)
