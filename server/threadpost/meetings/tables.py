from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from threadpost.core.schema import Json, Moment, Name, RowId, metadata, row_id

# The row outlives its revisions, so that a late envelope can neither revive nor take over an id.
meetings = Table(
    "meetings",
    metadata,
    row_id(),
    Column("federation_id", Name, nullable=False, unique=True),
    Column("organizer", Name, nullable=False),
    Column("latest", Integer, nullable=False),
)

# `document` is the revision as on the wire. It can be large, so it is last, and is read only
# to be shown or sent. `readers` are the accounts here that it invited.
revisions = Table(
    "meeting_revisions",
    metadata,
    row_id(),
    Column("meeting_id", RowId, ForeignKey("meetings.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("stored_at", Moment, nullable=False),
    Column("title", Text, nullable=False),
    Column("organizer_name", Text, nullable=False),
    Column("attendees", Json, nullable=False),
    Column("readers", Json, nullable=False),
    Column("schedule", Text, nullable=False),
    Column("document", Json, nullable=False),
    Index(None, "meeting_id", "number", unique=True),
)

answers = Table(
    "meeting_answers",
    metadata,
    row_id(),
    Column("meeting_id", RowId, ForeignKey("meetings.id"), nullable=False),
    Column("attendee", Name, nullable=False),
    Column("occurrence", Moment),
    Column("answer", Name, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("answered_at", Moment, nullable=False),
    Index(None, "meeting_id", "attendee", "answered_at"),
)

# One person's place at a meeting. `revision` is the highest that lists them, and the one they see.
# `awaited` is an invitation with no answer yet. `size` is what it adds to their storage.
# It keeps its rowid: without one, SQLite fetches the row of each past meeting before passing it.
seats = Table(
    "meeting_seats",
    metadata,
    Column("meeting_id", RowId, ForeignKey("meetings.id"), primary_key=True),
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True),
    Column("address", Name, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("cancelled", Boolean, nullable=False),
    Column("hidden", Boolean, nullable=False),
    Column("awaited", Boolean, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("single", Boolean, nullable=False),
    Column("starts_at", Moment, nullable=False),
    Column("ends_at", Moment, nullable=False),
    Index("meeting_seats_agenda_idx", "account_id", "single", "starts_at", "ends_at"),
    Index(
        "meeting_seats_awaited_idx",
        *("account_id", "awaited", "hidden", "single", "starts_at", "meeting_id", "ends_at"),
    ),
)

calendar_feeds = Table(
    "calendar_feeds",
    metadata,
    Column("account_id", RowId, ForeignKey("accounts.id"), primary_key=True, autoincrement=False),
    Column("token_hash", LargeBinary, nullable=False, unique=True),
    Column("created_at", Moment, nullable=False),
    info={"grants_access": True},
)
