import unicodedata
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, AwareDatetime, BeforeValidator, Field, model_validator

from threadpost.core.addresses import normal_domain, typed_address
from threadpost.core.api import RequestBody, ResponseBody, Timestamp

MAX_BATCH = 200
MAX_LABEL_LENGTH = 200
MAX_LABELS_ON_A_THREAD = 100

FolderId = Literal["inbox", "sent", "archive", "trash", "spam"]
ListId = Literal[FolderId, "starred", "snoozed"]
CountedId = Literal[ListId, "drafts"]


def label_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= MAX_LABEL_LENGTH:
        raise ValueError(f"a label's name has 1 to {MAX_LABEL_LENGTH} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a label's name holds no control characters")
    if name in (".", ".."):
        raise ValueError("a URL cannot name a label that is only dots")
    return name


def _address_or_domain(text: str) -> str:
    name = text.strip().removeprefix("*@").removeprefix("@")
    return typed_address(name) if "@" in name else normal_domain(name)


def _refuse_numbers(value: Any) -> Any:
    """Pydantic would guess whether a number counts seconds or milliseconds."""
    if not (isinstance(value, str) and ":" in value):
        raise ValueError("is not a time like 2027-03-22T09:00:00Z")
    return value


LabelName = Annotated[str, Field(max_length=1000, examples=["Work"]), AfterValidator(label_name)]
LabelNames = Annotated[list[LabelName], Field(max_length=MAX_LABELS_ON_A_THREAD)]
Color = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$", examples=["#2a7f62"])]
BlockedSender = Annotated[
    str, Field(max_length=1000, examples=["spam.test"]), AfterValidator(_address_or_domain)
]
Time = Annotated[AwareDatetime, BeforeValidator(_refuse_numbers)]


class Folder(ResponseBody):
    id: CountedId
    name: str
    total: int
    unread: int
    """Both count threads."""


class Storage(ResponseBody):
    used_bytes: int
    """Threads, drafts, and uploads that are not attached yet."""
    quota_bytes: int | None


class ThreadPatch(RequestBody):
    unread: bool | None = None
    read_through: int | None = Field(default=None, ge=0)
    """The highest `arrival` shown, so that a late replay hides no newer mail."""
    folder: Literal["inbox", "archive", "trash", "spam"] | None = None
    starred: bool | None = None
    muted: bool | None = None
    """New messages leave a muted thread where it is, and notify nobody."""
    labels: LabelNames | None = None
    """Replaces them all. An unknown name makes a new label."""
    add_labels: LabelNames = Field(default_factory=list)
    remove_labels: LabelNames = Field(default_factory=list)
    snoozed_until: Time | None = None
    """Archives the thread until then, or until its next message. Null brings it back now."""

    @model_validator(mode="after")
    def _check_snooze(self) -> Self:
        if self.snoozed_until is not None and self.folder not in (None, "archive"):
            raise ValueError("a snoozed thread waits in the archive, so name no other folder")
        return self


class ThreadIds(RequestBody):
    ids: list[str] = Field(max_length=MAX_BATCH)


class BatchPatch(ThreadIds):
    patch: ThreadPatch


class Label(ResponseBody):
    id: str
    """Its name."""
    name: str
    color: str | None
    total: int
    unread: int
    """Both count threads outside Trash and Spam."""


class NewLabel(RequestBody):
    name: LabelName
    color: Color | None = None


class LabelPatch(RequestBody):
    name: LabelName | None = None
    color: Color | None = None
    """Null removes it."""


class NewBlock(RequestBody):
    sender: BlockedSender
    """An address, or the DNS name of a whole Domain."""


class Block(ResponseBody):
    sender: str
    created_at: Timestamp


Reach = Literal["local", "federated", "by_invitation", "unreachable", "unknown"]


class AddressReach(ResponseBody):
    address: str
    """In its normal form."""
    reach: Reach
    """`federated` says that its Domain exists, and `unknown` that we could not tell just now."""


class NewTicket(RequestBody):
    path: str = Field(max_length=200, examples=["/events"])
    """`/events` or `/attachments/{id}`."""


class Ticket(ResponseBody):
    url: str
    """A path on this host, to GET without `Authorization`. Parameters may be added to it."""
    expires_at: Timestamp
    """A stream or a download that has begun by then goes on."""
