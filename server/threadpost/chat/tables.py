from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from threadpost.core.schema import Json, Moment, Name, RowId, metadata, row_id

direct_chats = Table(
    "direct_chats",
    metadata,
    Column("thread_id", RowId, ForeignKey("threads.id"), primary_key=True, autoincrement=False),
    Column("pair", Name, nullable=False),
    Column("generation", Integer, nullable=False),
    Column("wire_id", Name, nullable=False),
    UniqueConstraint("pair", "generation"),
)

# How far each person has read what one Domain wrote. The thread's row lock guards it.
chat_marks = Table(
    "chat_marks",
    metadata,
    Column("thread_id", RowId, ForeignKey("threads.id"), primary_key=True),
    Column("written_on", Name, primary_key=True),
    Column("reader", Name, primary_key=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), index=True),
    Column("second", BigInteger, nullable=False),
    Column("up_to", Name, nullable=False),
    Column("read_at", Moment, nullable=False),
    Column("is_on_its_way", Boolean, nullable=False),
    Column("quiet_until", Moment, nullable=False),
    sqlite_with_rowid=False,
)

# Kept apart from `messages`, which every member on this Domain sees.
chat_failures = Table(
    "chat_failures",
    metadata,
    row_id(),
    Column("thread_id", RowId, ForeignKey("threads.id"), nullable=False, index=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), nullable=False, index=True),
    Column("message_id", Name, nullable=False),
    Column("at", Moment, nullable=False),
    Column("addresses", Json, nullable=False),
    Column("error", Text, nullable=False),
    Column("body", Text, nullable=False),
)
