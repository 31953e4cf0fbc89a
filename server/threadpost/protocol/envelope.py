"""The envelopes that we read (5.2, 5.3, 7)."""

import hashlib
from io import BytesIO
from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PlainValidator, model_validator

from threadpost.core.addresses import Address, DomainName, domain_of
from threadpost.core.settings import MIB
from threadpost.protocol.answers import refusal
from threadpost.protocol.file_data import decode_data
from threadpost.protocol.order import Key
from threadpost.protocol.roster import Change
from threadpost.protocol.wire import Wire, WireId, WireTime, wire_text

MAX_SUBJECT_BYTES = 998
MAX_NAME_BYTES = 255
MAX_BODY_BYTES = 1 * MIB
MAX_HTML_BYTES = 4 * MIB
MAX_MEMBERS = 1000
MAX_MEMBER_DOMAINS = 100
MAX_RECIPIENTS = 100
MAX_DEPARTURES = 100
MAX_ATTACHMENTS = 64
MAX_BATCH = 100


def _read_data(data: object) -> memoryview:
    if not isinstance(data, str | memoryview):
        raise ValueError("is not a string")
    return memoryview(data.encode(errors="replace")) if isinstance(data, str) else data


class Attachment(Wire):
    federation_id: WireId
    file_name: Annotated[str, Field(min_length=1), wire_text(MAX_NAME_BYTES)]
    mime_type: Annotated[str, Field(min_length=1), wire_text(MAX_NAME_BYTES)]
    file_size: NonNegativeInt
    hash_sha256_hex: Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$")]
    data: Annotated[memoryview, PlainValidator(_read_data)]

    def content(self, max_bytes: int) -> BytesIO:
        """The file's bytes, once they prove to be the ones described."""
        name = f"Attachment {self.federation_id}"
        if self.file_size > max_bytes:
            raise refusal("too_large", f"{name} is over the limit of {max_bytes} bytes.")
        content, digest = BytesIO(), hashlib.sha256()
        try:
            for part in decode_data(self.data):
                content.write(part)
                digest.update(part)
        except ValueError:
            raise refusal("schema_violation", f"{name}: data is not padded base64.") from None
        if content.tell() != self.file_size:
            raise refusal("attachment_mismatch", f"{name}: file_size should be {content.tell()}.")
        if digest.hexdigest() != self.hash_sha256_hex.lower():
            raise refusal("attachment_mismatch", f"{name}: hash_sha256_hex does not match.")
        return content


class Envelope(Wire):
    """What every kind has."""

    version: str
    envelope_id: WireId
    origin_domain: DomainName
    destination_domain: DomainName | None = None
    origin_sent_at: WireTime
    attachments: list[Attachment] = Field(default_factory=list, max_length=MAX_ATTACHMENTS)
    recipients: list[Address] = Field(min_length=1, max_length=MAX_RECIPIENTS)

    @property
    def author(self) -> str:
        """The person for whom the Origin speaks."""
        raise NotImplementedError

    @property
    def html(self) -> tuple[str | None, ...]:
        """The envelope's HTML, to be sanitized before the writer gets it."""
        return ()


class Move(Wire):
    old: Address = Field(alias="from")
    new: Address = Field(alias="to")
    waiting: bool = False


class Former(Wire):
    address: Address
    sent_at: WireTime
    federation_id: WireId


class Membership(Wire):
    """The part of `thread` that concerns the roster (5.6)."""

    federation_id: WireId
    members: list[Address] | None = Field(default=None, max_length=MAX_MEMBERS)
    former: list[Former] = Field(default_factory=list, max_length=MAX_MEMBERS)
    added: list[Address] | None = Field(default=None, max_length=MAX_MEMBERS)
    left: list[Address] = Field(default_factory=list, max_length=MAX_DEPARTURES)
    refused: list[Address] = Field(default_factory=list, max_length=MAX_DEPARTURES)
    moved: list[Move] = Field(default_factory=list, max_length=MAX_DEPARTURES)

    @model_validator(mode="after")
    def _check_members(self) -> Self:
        members = self.members or []
        if not set(members).isdisjoint([*self.left, *self.refused]):
            raise ValueError("nobody in left or refused may be in members")
        for addresses in (members, self.added or []):
            if len(set(map(domain_of, addresses))) > MAX_MEMBER_DOMAINS:
                raise ValueError(f"members span more than {MAX_MEMBER_DOMAINS} DNS names")
        return self

    @property
    def change(self) -> Change:
        moved = tuple((move.old, move.new) for move in self.moved)
        waiting = tuple(move.new for move in self.moved if move.waiting)
        added = tuple(self.added or ())
        return Change(added, tuple(self.left), tuple(self.refused), moved, waiting)

    @property
    def former_keys(self) -> dict[str, Key]:
        return {
            one.address: Key.of(one.sent_at, one.federation_id, domain_of(one.address))
            for one in self.former
        }


class WireThread(Membership):
    subject: Annotated[str, wire_text(MAX_SUBJECT_BYTES)]
    in_reply_to: WireId | None = None


class WireMessage(Wire):
    federation_id: WireId
    sender_email: Address
    sender_name: Annotated[str, wire_text(MAX_NAME_BYTES)] | None = None
    body: Annotated[str, wire_text(MAX_BODY_BYTES)]
    body_html: Annotated[str, wire_text(MAX_HTML_BYTES)] | None = None
    sent_at: WireTime
    history: bool = False
    notice: bool = False


class MessageEnvelope(Envelope):
    """An envelope that adds a message to a conversation."""

    message: WireMessage

    @property
    def author(self) -> str:
        return self.message.sender_email

    @property
    def html(self) -> tuple[str | None, ...]:
        return (self.message.body_html,)

    @property
    def membership(self) -> Membership:
        raise NotImplementedError

    @property
    def is_first(self) -> bool:
        """Whether the message began its conversation, and so adds everyone."""
        return False


class MailEnvelope(MessageEnvelope):
    thread: WireThread

    @property
    def membership(self) -> Membership:
        return self.thread

    @property
    def is_first(self) -> bool:
        return self.thread.in_reply_to is None
