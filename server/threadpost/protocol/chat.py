"""The envelopes of chat (14)."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from threadpost.core.addresses import Address, domain_of, is_daemon
from threadpost.protocol.envelope import MAX_NAME_BYTES, Envelope, Membership, MessageEnvelope
from threadpost.protocol.wire import Wire, WireId, WireTime, wire_text

CHAT_VERSION = "0.3"

ChatType = Literal["direct", "group"]


def pair_of(addresses: Iterable[str]) -> str:
    """What a direct chat is found by. No address holds a space."""
    return " ".join(sorted(addresses))


class WireChat(Membership):
    type: ChatType
    name: Annotated[str, Field(min_length=1), wire_text(MAX_NAME_BYTES)] | None = None


class AboutChat(Envelope):
    chat: WireChat

    @property
    def pair(self) -> str | None:
        """None for a group."""
        return pair_of(self._everyone()) if self.chat.type == "direct" else None

    def _everyone(self) -> set[str]:
        chat = self.chat
        named = {*(chat.members or ()), *(chat.added or ()), *chat.left, *chat.refused}
        author = () if is_daemon(self.author) else (self.author,)
        return {*named, *chat.former_keys, *author, *self.recipients}

    @model_validator(mode="after")
    def _check_pair(self) -> Self:
        if self.chat.type == "direct":
            people = self._everyone()
            if len(people) != 2 or any(map(is_daemon, people)) or self.chat.moved:
                raise ValueError("a direct chat has exactly two members, for good")
            if domain_of(self.author) not in map(domain_of, people):
                raise ValueError("only its members' Domains write in a direct chat")
        return self


class ChatEnvelope(AboutChat, MessageEnvelope):
    @model_validator(mode="after")
    def _check_name(self) -> Self:
        if self.chat.type == "group" and self.chat.name is None:
            raise ValueError("a group needs chat.name")
        return self

    @property
    def membership(self) -> Membership:
        return self.chat

    @property
    def is_first(self) -> bool:
        """Either of a pair may begin, so any message lets both in."""
        return self.chat.type == "direct" and not self.message.notice


class WireRead(Wire):
    reader_email: Address
    up_to: WireId
    read_at: WireTime


class ChatReadEnvelope(AboutChat):
    read: WireRead

    @property
    def author(self) -> str:
        return self.read.reader_email
