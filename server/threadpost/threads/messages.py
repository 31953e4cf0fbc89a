"""A message, as it is stored."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from threadpost.core.ids import new_row_id
from threadpost.files.holds import File
from threadpost.protocol.order import Key
from threadpost.protocol.roster import NO_CHANGE, Change

MESSAGE = "message"
"""The holder of a message's files."""


class Message(Struct):
    key: Key
    sent_at: int
    sender: str
    sender_name: str = ""
    body: str = ""
    body_html: str | None = None
    """Sanitized."""
    files: Sequence[File] = ()
    change: Change = NO_CHANGE
    notice: bool = False
    author_id: int | None = None
    """The account that wrote it, if it was written here."""
    shares_id: bool = False
    """Another Domain used the same federation id on this thread first."""
    arrival: int = 0
    """Its place among the thread's messages in the order that they reached this Domain."""
    id: int = field(default_factory=new_row_id)

    @property
    def public_id(self) -> str:
        return public_id(self.key.federation_id, self.key.domain, self.shares_id)

    @property
    def size(self) -> int:
        return stored_size(self.body, self.body_html, self.files)

    def row(self, thread_id: int) -> dict[str, Any]:
        return {
            "id": self.id,
            "thread_id": thread_id,
            "arrival": self.arrival,
            "second": self.key.second,
            "federation_id": self.key.federation_id,
            "origin": self.key.domain,
            "shares_id": self.shares_id,
            "sent_at": self.sent_at,
            "sender": self.sender,
            "sender_name": self.sender_name,
            "author_id": self.author_id,
            "notice": self.notice,
            "change": _change_as_json(self.change),
            "has_files": bool(self.files),
            "size": self.size,
            "erased": False,
            "body": self.body,
            "body_html": self.body_html,
        }


def stored_size(body: str, body_html: str | None, files: Sequence[File]) -> int:
    return len(body) + len(body_html or "") + sum(file.size for file in files)


def public_id(federation_id: str, origin: str, shares_id: bool) -> str:
    return f"{federation_id}@{origin}" if shares_id else federation_id


def _change_as_json(change: Change) -> dict[str, Any] | None:
    """As on the wire."""
    if not change:
        return None
    moved = [
        {"from": old, "to": new} | ({"waiting": True} if new in change.waiting else {})
        for old, new in change.moved
    ]
    parts = {"added": change.added, "left": change.left, "refused": change.refused, "moved": moved}
    return {name: part for name, part in parts.items() if part}


def word_notice(sender: str, change: Change) -> str:
    """In the same words on every Domain."""
    moved = {address for pair in change.moved for address in pair}
    sentences = [f"{old} is now {new}." for old, new in change.moved]
    if added := [address for address in change.added if address not in moved]:
        others = [address for address in added if address != sender]
        deed = f"added {', '.join(others)}" if others else "joined"
        sentences.append(f"{sender} {deed}.")
    sentences += [f"{address} left." for address in change.left if address not in moved]
    sentences += [f"{one} could not be reached." for one in change.refused if one not in moved]
    return " ".join(sentences)
