from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from threadpost.core.api import RequestBody, ResponseBody, Timestamp
from threadpost.core.text import text_up_to
from threadpost.protocol.chat import ChatType
from threadpost.protocol.envelope import MAX_NAME_BYTES
from threadpost.threads.schemas import Addresses, Member, Message, Sender

ChatFolder = Literal["shown", "hidden", "blocked"]
GroupName = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1), text_up_to(MAX_NAME_BYTES)
]


class NewChat(RequestBody):
    to: Addresses
    name: GroupName | None = None
    """Makes it a group. Without it, `to` is the one other member of a direct chat."""


class ChatPatch(RequestBody):
    read_through: int | None = Field(default=None, ge=0)
    """The highest `arrival` shown. The authors of those messages get a receipt."""
    muted: bool | None = None
    folder: Literal["shown", "hidden"] | None = None


class Receipts(ResponseBody):
    recipients: int
    delivered: int
    read: int
    read_by: list[str]


class NotDelivered(ResponseBody):
    message_id: str
    addresses: list[str]
    error: str


class ChatMessage(Message):
    thread_id: str = Field(serialization_alias="chat_id")
    receipts: Receipts | None = None
    """How many of the others have it, and have read it. For its author only."""
    failure: NotDelivered | None = None
    """Set on a private notice, which follows the message that did not reach everyone."""


class Match(ResponseBody):
    arrival: int
    sender: Sender
    snippet: str
    sent_at: Timestamp


class Chat(ResponseBody):
    id: str
    """A group's is the same on every Domain."""
    type: ChatType
    name: str | None
    """Null for a direct chat."""
    members: list[Member]
    folder: ChatFolder
    unread: bool
    """Also true after an invitation or a failure, which `unread_count` leaves out."""
    unread_count: int
    muted: bool
    can_write: bool
    """False once the person has left, or a direct chat is closed."""
    message_count: int
    snippet: str
    last_sender: Sender | None
    active_at: Timestamp
    match: Match | None = None
    """In a search, the newest message that matches."""


class ChatCounts(ResponseBody):
    """Of the chats that are shown."""

    total: int
    unread: int
