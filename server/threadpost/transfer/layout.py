"""A backup is a ZIP file. Its database is always SQLite, so it restores onto either kind."""

from pydantic import BaseModel

MANIFEST = "backup.json"
DATABASE = "threadpost.db"
BLOBS = "blobs/"
DATA_FILES = "data/"
"""The settings, keys, tokens and email templates of the data folder."""


class Manifest(BaseModel):
    domain: str
    made_at: str
    lost_files: list[str]
    """The keys of files that were missing or damaged already."""
