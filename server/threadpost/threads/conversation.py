"""A thread, as this Domain holds it for everyone on it."""

from typing import Any, NamedTuple

from msgspec import Struct, field

from threadpost.core.codec import Codec
from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Row
from threadpost.protocol.order import Key
from threadpost.protocol.roster import Roster
from threadpost.threads.messages import Message

MAIL = "mail"
CHAT = "chat"
IMPORTED = "imported"
"""Private to one account, and never federated."""

_SNIPPET_LENGTH = 160


class Face(NamedTuple):
    """How one kind of conversation shows itself."""

    home: str
    """The folder that news brings it to."""
    unwanted: str
    """The folder that it starts in when the inviter is blocked, and that news leaves it in."""
    others: tuple[str, ...]
    """The folders that its reader may move it to besides."""
    noun: str
    message_noun: str
    """These two begin the types of its changes."""

    @property
    def folders(self) -> tuple[str, ...]:
        return self.home, self.unwanted, *self.others


_MAIL_FACE = Face("inbox", "spam", ("archive", "trash"), "thread", "message")
FACES = {
    MAIL: _MAIL_FACE,
    IMPORTED: _MAIL_FACE,
    CHAT: Face("chats", "unwanted_chats", ("hidden_chats",), "chat", "chat_message"),
}


class Summary(Struct, omit_defaults=True):
    """What a list shows of a thread, kept up to date so that listing reads no message."""

    message_count: int = 0
    has_attachments: bool = False
    size: int = 0
    last_key: Key | None = None
    last_message_at: int = 0
    last_sender: str = ""
    last_sender_name: str = ""
    snippet: str = ""

    def add(self, message: Message) -> None:
        """A notice is not counted, and stands in as the last message only while there is none."""
        is_first = self.message_count == 0
        if not message.notice:
            self.message_count += 1
            self.has_attachments |= bool(message.files)
            self.size += message.size
        is_last = self.last_key is None or message.key > self.last_key
        if (is_first and is_last) if message.notice else (is_first or is_last):
            self.last_key, self.last_message_at = message.key, message.sent_at
            self.last_sender, self.last_sender_name = message.sender, message.sender_name
            self.snippet = " ".join(message.body[: 2 * _SNIPPET_LENGTH].split())[:_SNIPPET_LENGTH]


ROSTER = Codec(Roster)
SUMMARY = Codec(Summary)


class Conversation(Struct):
    federation_id: str
    kind: str
    subject: str
    stored_roster: str = "{}"
    summary: Summary = field(default_factory=Summary)
    arrivals: int = 0
    id: int = field(default_factory=new_row_id)
    _roster: Roster | None = None

    @classmethod
    def of(cls, row: Row) -> "Conversation":
        summary = SUMMARY.read(row.summary)
        return cls(
            row.federation_id, row.kind, row.subject, row.roster, summary, row.arrivals, row.id
        )

    @property
    def roster(self) -> Roster:
        """Parsed on first use: it may be large, and settling seldom needs it."""
        if self._roster is None:
            self._roster = ROSTER.read(self.stored_roster)
        return self._roster

    @property
    def face(self) -> Face:
        return FACES[self.kind]

    def row(self) -> dict[str, Any]:
        return self.state() | {"federation_id": self.federation_id, "kind": self.kind}

    def state(self) -> dict[str, Any]:
        """Its id, and the columns that change."""
        return {
            "id": self.id,
            "subject": self.subject,
            "roster": self.stored_roster if self._roster is None else ROSTER.write(self._roster),
            "summary": SUMMARY.write(self.summary),
            "arrivals": self.arrivals,
        }
