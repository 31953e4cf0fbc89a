"""Direct chats, which are found by their pair.

Two people may each begin one before hearing of the other's. Both ids then name one chat. The id
that a Domain shows its clients never changes, and only the one on the wire settles on the lower.

A member leaves only by erasing their copy, or when their account is deleted. That closes the chat.
Whatever the pair writes afterwards is a new generation, so an address used again inherits nothing.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from sqlalchemy import select

from threadpost.chat.tables import direct_chats
from threadpost.core.ids import new_uuid
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.protocol.roster import Roster
from threadpost.threads.conversation import CHAT, Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.tables import threads


@dataclass(slots=True)
class Direct:
    thread_id: int
    pair: str
    generation: int
    wire_id: str


_OF_PAIRS = Prepared(
    select(threads.c.federation_id)
    .join_from(direct_chats, threads)
    .where(among(direct_chats.c.pair, "pairs"))
)
_OF_THREADS = Prepared(
    select(direct_chats)
    .where(among(direct_chats.c.thread_id, "ids"))
    .order_by(direct_chats.c.generation)
)


def is_direct(conversation: Conversation) -> bool:
    """For a chat that someone here holds. A group that nobody holds has had its name erased."""
    return not conversation.subject


def is_closed(roster: Roster) -> bool:
    return bool(roster.former())


def find_directs(tx: Transaction, thread_ids: list[int]) -> dict[int, Direct]:
    rows = tx.all(_OF_THREADS, ids=thread_ids) if thread_ids else []
    return {row.thread_id: Direct(*row) for row in rows}


class Directs:
    """The direct chats of one Ledger."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._by_thread: dict[int, Direct] = {}
        self._latest: dict[str, Conversation] = {}
        self._new: list[Direct] = []
        self._settled: dict[int, str] = {}

    def __contains__(self, conversation: Conversation) -> bool:
        return conversation.id in self._by_thread

    def open(self, pairs: list[str], federation_ids: Iterable[str] = ()) -> list[Conversation]:
        """Lock the chats of some pairs, together with some other conversations."""
        tx = self._ledger.tx
        found = tx.all(_OF_PAIRS, pairs=pairs) if pairs else []
        opened = self._ledger.open([*federation_ids, *(row.federation_id for row in found)])
        by_id = {conversation.id: conversation for conversation in opened}
        self._by_thread = find_directs(tx, list(by_id))
        self._latest = {one.pair: by_id[key] for key, one in self._by_thread.items()}
        return opened

    def find(self, pair: str) -> Conversation | None:
        return self._latest.get(pair)

    def start(self, pair: str, wire_id: str) -> Conversation:
        ledger, before = self._ledger, self.find(pair)
        own_id = new_uuid(ledger.tx.now) if wire_id in ledger.conversations else wire_id
        conversation = self._latest[pair] = ledger.start(own_id, CHAT, "")
        conversation.roster.fill_in(pair.split(" "), {})
        generation = self._by_thread[before.id].generation + 1 if before else 1
        self._by_thread[conversation.id] = Direct(conversation.id, pair, generation, wire_id)
        self._new.append(self._by_thread[conversation.id])
        return conversation

    def settle_id(self, conversation: Conversation, wire_id: str) -> None:
        direct = self._by_thread[conversation.id]
        if wire_id < direct.wire_id:
            direct.wire_id = self._settled[conversation.id] = wire_id

    def save(self) -> None:
        """After the ledger. Of two transactions that start one pair, the second is run again."""
        tx = self._ledger.tx
        tx.insert(direct_chats, [asdict(direct) for direct in self._new])
        settled = [{"thread_id": key, "wire_id": one} for key, one in self._settled.items()]
        tx.update(direct_chats, settled)
