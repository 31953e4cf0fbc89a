from sqlalchemy import BigInteger, Column, ForeignKey, Index, Integer, Table, Text

from threadpost.core.schema import Moment, Name, RowId, metadata

# Equal bytes are stored once. Bytes that were erased and come again get a new key, so that
# erasing the old ones cannot race with storing the new.
blobs = Table(
    "blobs",
    metadata,
    Column("sha256", Name, primary_key=True),
    Column("key", Name, nullable=False),
)

# A blob lives as long as a row here names it.
files = Table(
    "files",
    metadata,
    Column("id", Name, primary_key=True),
    Column("holder", Name, nullable=False),
    Column("holder_id", RowId),
    Column("position", Integer, nullable=False),
    Column("federation_id", Name, nullable=False),
    Column("name", Text, nullable=False),
    Column("media_type", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("sha256", Name, ForeignKey("blobs.sha256"), nullable=False, index=True),
    Column("created_at", Moment, nullable=False),
    Index(None, "holder", "holder_id"),
)
