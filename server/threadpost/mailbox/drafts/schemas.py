from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from threadpost.core.api import RequestBody, ResponseBody, Timestamp
from threadpost.core.text import text_up_to
from threadpost.files.schemas import Attachment
from threadpost.mailbox.schemas import Time
from threadpost.protocol.envelope import MAX_MEMBERS
from threadpost.threads.schemas import Body, FileIds, Html, Subject

AsTyped = Annotated[str, text_up_to(1000), Field(examples=["bob@acme.test"])]


class DraftFields(RequestBody):
    """A field that is left out stays as it is."""

    thread_id: str | None = None
    """Makes it a reply, which has no `to` and takes its thread's subject."""
    to: list[AsTyped] = Field(default_factory=list, max_length=MAX_MEMBERS)
    """Kept as typed, even half an address. Sending checks them."""
    subject: Subject = ""
    body: Body = ""
    body_html: Html | None = None
    attachments: FileIds = Field(default_factory=list)
    """Ids of uploads, or of attachments that the author can see."""
    send_at: Time | None = None
    """When to send it. Null cancels that."""
    send_in_seconds: int | None = Field(default=None, ge=0, le=86_400)
    """Sets `send_at` by the Domain's clock, for "undo send"."""

    @model_validator(mode="after")
    def _check_one_time(self) -> Self:
        if self.send_at is not None and self.send_in_seconds is not None:
            raise ValueError("give send_at or send_in_seconds, not both")
        return self


class SendFailure(ResponseBody):
    code: str
    detail: str


class Draft(ResponseBody):
    forgotten_with: ClassVar[str] = "id"  # even a reply, which outlives its thread

    id: str
    etag: str
    """For `If-Match`. It changes whenever the draft does."""
    thread_id: str | None
    to: list[str]
    subject: str
    body: str
    body_html: str | None
    attachments: list[Attachment]
    send_at: Timestamp | None
    error: SendFailure | None
    """Why it was not sent at its time. The next change clears it."""
    updated_at: Timestamp
