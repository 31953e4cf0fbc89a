"""Searching chats, with the index and the operators of mail."""

from sqlalchemy import bindparam, func, select

from threadpost.chat.folders import FOLDERS
from threadpost.chat.schemas import Chat, ChatFolder, Match
from threadpost.chat.show import show_chat
from threadpost.core.clock import rfc3339
from threadpost.core.database import Database
from threadpost.core.paging import Page
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.find import Hit, Hits, Search, search
from threadpost.threads.conversation import CHAT
from threadpost.threads.schemas import Sender
from threadpost.threads.tables import messages

_SNIPPET_LENGTH = 160

_MATCH = (
    select(messages.c.sender, messages.c.sender_name, messages.c.sent_at)
    .add_columns(func.substr(messages.c.body, 1, _SNIPPET_LENGTH))
    .where(messages.c.thread_id == bindparam("thread"), messages.c.arrival == bindparam("arrival"))
    .order_by(messages.c.second.desc())
    .limit(1)
)


async def search_chats(
    db: Database,
    account_id: int,
    text: str,
    folder: ChatFolder | None,
    limit: int,
    cursor: str | None,
) -> Page[Chat]:
    asked = Search(account_id, text, folder and FOLDERS[folder], kind=CHAT)
    return await db.read_at_length(_show_hits, await search(db, asked, limit, cursor))


def _show_hits(tx: Transaction, hits: Hits) -> Page[Chat]:
    return Page[Chat](items=[_show(tx, hit) for hit in hits.items], next_cursor=hits.next_cursor)


def _show(tx: Transaction, hit: Hit) -> Chat:
    chat = show_chat(tx, hit.seat)
    [row] = tx.all(_MATCH, thread=hit.seat.conversation.id, arrival=hit.arrival)
    address, name, sent_at, start = row
    chat.match = Match(
        arrival=hit.arrival,
        sender=Sender(address=address, name=name),
        snippet=" ".join(start.split()),
        sent_at=rfc3339(sent_at),
    )
    return chat
