from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from threadpost.core.schema import Json, Moment, Name, RowId, metadata, only_where, row_id

threads = Table(
    "threads",
    metadata,
    row_id(),
    Column("federation_id", Name, nullable=False, unique=True),
    Column("kind", Name, nullable=False),
    Column("subject", Text, nullable=False),
    Column("roster", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("arrivals", Integer, nullable=False),
)

messages = Table(
    "messages",
    metadata,
    row_id(),
    Column("thread_id", RowId, ForeignKey("threads.id"), nullable=False),
    Column("arrival", Integer, nullable=False),
    # The key (5.5).
    Column("second", BigInteger, nullable=False),
    Column("federation_id", Name, nullable=False),
    Column("origin", Name, nullable=False),
    Column("shares_id", Boolean, nullable=False),
    Column("sent_at", Moment, nullable=False),
    Column("sender", Name, nullable=False),
    Column("sender_name", Text, nullable=False),
    Column("author_id", RowId),
    Column("notice", Boolean, nullable=False),
    Column("change", Json),
    Column("has_files", Boolean, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("erased", Boolean, nullable=False),
    # Last, so that SQLite reads the other columns without reading these.
    Column("body", Text, nullable=False),
    Column("body_html", Text),
    UniqueConstraint("thread_id", "federation_id", "origin"),
    Index("messages_order_idx", "thread_id", "second", "federation_id", "origin"),
)

# One row for each person and thread. The thread's row lock guards it.
views = Table(
    "views",
    metadata,
    Column("thread_id", RowId, ForeignKey("threads.id"), primary_key=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True),
    Column("address", Name, nullable=False),
    Column("folder", Name, nullable=False),
    Column("active_at", Moment, nullable=False),
    Column("dated", Moment, nullable=False),
    Column("unread", Boolean, nullable=False),
    Column("read_through", Integer, nullable=False),
    Column("last_incoming", Integer, nullable=False),
    Column("wrote", Boolean, nullable=False),
    Column("starred", Boolean, nullable=False),
    Column("muted", Boolean, nullable=False),
    Column("snoozed_until", Moment),
    Column("labels", Json),
    Column("size", BigInteger, nullable=False),
    Column("visible_through", Integer),
    Column("last_seen", Text),
    Column("in_sent", Boolean, nullable=False),
    Index("views_folder_idx", "account_id", "folder", "active_at", "thread_id", "unread"),
    Index(
        "views_sent_idx",
        *("account_id", "active_at", "thread_id"),
        **only_where("in_sent = 1", postgres="in_sent"),
    ),
    sqlite_with_rowid=False,
)

shelves = Table(
    "shelves",
    metadata,
    Column("account_id", RowId, primary_key=True),
    Column("shelf", Name, primary_key=True),
    Column("folder", Name, primary_key=True),
    Column("active_at", Moment, primary_key=True),
    Column("thread_id", RowId, primary_key=True),
    sqlite_with_rowid=False,
)

# Threads that may have content which nobody holds.
unheld = Table(
    "unheld",
    metadata,
    Column("thread_id", RowId, primary_key=True, autoincrement=False),
    Column("arrival", Integer, primary_key=True),  # the thread's latest, when it was marked
    Column("due_at", Moment, nullable=False, index=True),
)

folder_counts = Table(
    "folder_counts",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True),
    Column("folder", Name, primary_key=True),
    Column("total", BigInteger, nullable=False),
    Column("unread", BigInteger, nullable=False),
    Column("size", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

# One row for each message written here and Domain that is owed it (5.6, rule 6).
deliveries = Table(
    "deliveries",
    metadata,
    Column("message_id", RowId, ForeignKey("messages.id"), primary_key=True),
    Column("destination", Name, primary_key=True),
    Column("state", Name, nullable=False),
    Column("error", Text),
    Column("recipients", Json, nullable=False),
    Column("refused", Json),
    Column("covered", Json),
    Column("bounced", Json),
    sqlite_with_rowid=False,
)

blocks = Table(
    "blocks",
    metadata,
    Column("sender", Name, primary_key=True),  # an address or a DNS name
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True, index=True),
    Column("created_at", Moment, nullable=False),
    sqlite_with_rowid=False,
)

# What search has yet to see: a new message or, without one, a thread whose readers changed.
unindexed = Table(
    "unindexed",
    metadata,
    row_id(),
    Column("thread_id", RowId, nullable=False),
    Column("message_id", RowId),
)
