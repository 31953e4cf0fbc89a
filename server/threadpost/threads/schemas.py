from typing import Annotated, Literal

from pydantic import Field

from threadpost.core.addresses import TypedAddress
from threadpost.core.api import RequestBody, ResponseBody, Timestamp
from threadpost.core.text import text_up_to
from threadpost.files.schemas import Attachment
from threadpost.protocol.envelope import (
    MAX_ATTACHMENTS,
    MAX_BODY_BYTES,
    MAX_HTML_BYTES,
    MAX_MEMBERS,
    MAX_SUBJECT_BYTES,
)

Subject = Annotated[str, text_up_to(MAX_SUBJECT_BYTES)]
Body = Annotated[str, text_up_to(MAX_BODY_BYTES)]
Html = Annotated[str, text_up_to(MAX_HTML_BYTES)]
FileIds = Annotated[list[str], Field(max_length=MAX_ATTACHMENTS)]
Addresses = Annotated[list[TypedAddress], Field(min_length=1, max_length=MAX_MEMBERS)]

MAX_COMPOSE_BYTES = 3 * (MAX_BODY_BYTES + MAX_HTML_BYTES) + 1000 * MAX_MEMBERS
"""Room for the largest message, even when JSON escapes every letter that is not ASCII."""


class NewMessage(RequestBody):
    body: Body
    body_html: Html | None = None
    attachments: FileIds = Field(default_factory=list)
    """Ids of uploads, or of attachments that the author can see."""


class NewThread(NewMessage):
    to: Addresses
    subject: Subject = ""


class NewMembers(RequestBody):
    addresses: Addresses


class Sender(ResponseBody):
    address: str
    name: str


class Member(Sender):
    known_as: str | None
    """The address that this one took over from. Never show it without `address`."""


class Move(ResponseBody):
    old: str = Field(alias="from")
    new: str = Field(alias="to")


class MembershipChange(ResponseBody):
    added: list[str] = []
    left: list[str] = []
    refused: list[str] = []
    moved: list[Move] = []


class RecipientState(ResponseBody):
    address: str
    state: Literal["queued", "delivered", "invited", "delayed", "failed"]
    error: str | None


class Message(ResponseBody):
    id: str
    thread_id: str
    kind: Literal["message", "notice"]
    sender: Sender
    body: str
    body_html: str | None
    """Sanitized. It loads nothing from elsewhere."""
    sent_at: Timestamp
    arrival: int
    """Its place in the order in which the thread's messages reached this Domain."""
    unread: bool
    change: MembershipChange | None
    """What a notice did."""
    attachments: list[Attachment]
    delivery: list[RecipientState]
    """Empty for all but the author."""


class Thread(ResponseBody):
    id: str
    """The same on every Domain."""
    subject: str
    snippet: str
    folder: str
    unread: bool
    starred: bool
    muted: bool
    snoozed_until: Timestamp | None
    labels: list[str]
    message_count: int
    last_message_at: Timestamp
    last_sender: Sender
    has_attachments: bool
    members: list[Member]
    can_reply: bool
    """False once the person has left, and for imported mail."""
    imported: bool
