"""One person's view of a thread: where it is filed, how far they have read, how far they may see.

The marks count local arrivals, not keys. A message that comes late sorts into the middle of
its thread, and by its key it would arrive already read.
"""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import select

from threadpost.core.codec import Codec
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.protocol.roster import Roster
from threadpost.threads.conversation import Conversation, Summary
from threadpost.threads.tables import views

SENT = "sent"
KEPT_FOLDERS = ("inbox", "archive")

_LAST_SEEN = Codec(tuple[Roster, Summary])


class View(Struct):
    thread_id: int
    account_id: int
    address: str
    """The one that they are on the thread as."""
    folder: str
    active_at: int
    dated: int = 0
    """The date of the latest message that they can see."""
    unread: bool = False
    read_through: int = 0
    last_incoming: int = 0
    """The arrival of the last thing that was news to them."""
    wrote: bool = False
    starred: bool = False
    muted: bool = False
    snoozed_until: int | None = None
    labels: list[str] | None = None
    size: int = 0
    """What it counts for in their storage."""
    visible_through: int | None = None
    """Set when they leave."""
    last_seen: str | None = None
    """The roster and summary at that moment."""

    @property
    def is_member(self) -> bool:
        return self.visible_through is None

    @property
    def in_sent(self) -> bool:
        return self.wrote and self.folder in KEPT_FOLDERS

    def row(self) -> dict[str, Any]:
        return asdict(self) | {"in_sent": self.in_sent}

    def take_in(self, summary: Summary) -> None:
        self.size, self.dated = summary.size, summary.last_message_at

    def move_to(self, folder: str) -> None:
        self.folder, self.snoozed_until = folder, None

    def read_up_to(self, arrival: int) -> None:
        self.read_through = max(self.read_through, arrival)
        self.unread = self.last_incoming > self.read_through

    def mark_unread(self) -> None:
        self.read_through = max(0, min(self.read_through, self.last_incoming - 1))
        self.unread = True

    def freeze(self, conversation: Conversation) -> None:
        """Someone who left keeps what their Domain held, and gets nothing more (5.6, rule 5)."""
        self.visible_through = conversation.arrivals
        self.last_seen = _LAST_SEEN.write((conversation.roster, conversation.summary))

    def sees(self, conversation: Conversation) -> tuple[Roster, Summary]:
        if self.last_seen is None:
            return conversation.roster, conversation.summary
        return _LAST_SEEN.read(self.last_seen)

    def last_arrival(self, conversation: Conversation) -> int:
        return conversation.arrivals if self.visible_through is None else self.visible_through


VIEW = [views.c[name] for name in View.__struct_fields__]
"""The columns that are the arguments of a View."""

_OF_THREADS = Prepared(select(*VIEW).where(among(views.c.thread_id, "ids")))


def find_views(tx: Transaction, thread_ids: list[int]) -> dict[int, dict[int, View]]:
    """By thread, then by account."""
    found: dict[int, dict[int, View]] = {}
    for row in tx.all(_OF_THREADS, ids=thread_ids):
        found.setdefault(row.thread_id, {})[row.account_id] = View(*row)
    return found
