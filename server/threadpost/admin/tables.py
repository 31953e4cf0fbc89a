from sqlalchemy import Column, Table

from threadpost.core.schema import Moment, Name, metadata

# When each of a few things last happened, in real time.
milestones = Table(
    "milestones",
    metadata,
    Column("name", Name, primary_key=True),
    Column("at", Moment, nullable=False),
)
