"""Searching chats, with the index and the operators of mail."""

from sqlalchemy import func, select

from threadpost.chat.schemas import Chat, Match
from threadpost.chat.show import show_chat
from threadpost.core.clock import rfc3339
from threadpost.core.paging import Page
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.mailbox.search.find import Hit, Search, find_hits, read_parts
from threadpost.threads.conversation import CHAT
from threadpost.threads.schemas import Sender
from threadpost.threads.tables import messages

_SNIPPET_LENGTH = 160

_MATCHES = Prepared(
    select(messages.c.id, messages.c.sender, messages.c.sender_name, messages.c.sent_at)
    .add_columns(func.substr(messages.c.body, 1, _SNIPPET_LENGTH).label("start"))
    .where(among(messages.c.id, "ids"))
)


def search_chats(tx: Transaction, asked: Search) -> Page[Chat]:
    """Call `catch_up` first."""
    hits, next_cursor = find_hits(tx, asked, CHAT, read_parts(tx, asked, CHAT))
    rows = {row.id: row for row in tx.all(_MATCHES, ids=[hit.message_id for hit in hits])}
    items = [_show(tx, hit, rows[hit.message_id]) for hit in hits]
    return Page[Chat](items=items, next_cursor=next_cursor)


def _show(tx: Transaction, hit: Hit, message: Row) -> Chat:
    chat = show_chat(tx, hit.seat)
    _, address, name, sent_at, start = message
    chat.match = Match(
        arrival=hit.arrival,
        sender=Sender(address=address, name=name),
        snippet=" ".join(start.split()),
        sent_at=rfc3339(sent_at),
    )
    return chat
