from typing import Literal

from pydantic import Field

from threadpost.core.api import RequestBody, ResponseBody

FolderId = Literal["inbox", "sent", "archive", "trash", "spam"]


class Folder(ResponseBody):
    id: FolderId
    name: str
    total: int
    unread: int
    """Both count threads."""


class ThreadPatch(RequestBody):
    unread: bool | None = None
    read_through: int | None = Field(default=None, ge=0)
    """The highest `arrival` shown, so that a late replay hides no newer mail."""
    folder: Literal["inbox", "archive", "trash", "spam"] | None = None
    starred: bool | None = None
    muted: bool | None = None
