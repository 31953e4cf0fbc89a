"""The header in which an export keeps what ordinary email has no place for."""

import base64
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from threadpost.core.ids import UUID_PATTERN
from threadpost.core.text import text_up_to
from threadpost.mailbox.archive.filing import Filing
from threadpost.protocol.envelope import MAX_SUBJECT_BYTES

HEADER = "X-Threadpost-State"

_Text = Annotated[str, text_up_to(MAX_SUBJECT_BYTES)]


class Stamp(BaseModel):
    """The base64 of its JSON, which no folding of lines can change."""

    thread_id: str = Field(pattern=f"^{UUID_PATTERN}$")
    message_id: str = Field(pattern=f"^{UUID_PATTERN}$")
    sent_at: int = Field(ge=-62_135_596_800_000, le=253_402_300_799_999)
    subject: _Text
    sender_name: _Text
    files: list[tuple[str, str]]
    """The name and media type of each."""
    filing: Filing
    members: list[tuple[_Text, _Text]] | None
    """The address and name of each, on the thread's last message."""

    def write(self) -> str:
        return " ".join(base64.encodebytes(self.model_dump_json().encode()).decode().split())


def read_stamp(text: str) -> Stamp | None:
    try:
        return Stamp.model_validate_json(base64.b64decode(text)) if text else None
    except (ValidationError, ValueError):
        return None
