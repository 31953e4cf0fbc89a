"""Chats and their messages as the API shows them to one person."""

from collections.abc import Sequence

from threadpost.chat.direct import is_closed, is_direct
from threadpost.chat.folders import FOLDERS
from threadpost.chat.schemas import Chat, ChatMessage, Receipts
from threadpost.chat.unread import count_unread
from threadpost.core.clock import rfc3339
from threadpost.core.transaction import Transaction
from threadpost.protocol.roster import Roster
from threadpost.threads.gate import Seat
from threadpost.threads.schemas import Member, Message, Sender
from threadpost.threads.show import show_members

_FOLDER_NAMES = {folder: name for name, folder in FOLDERS.items()}


def show_chat(tx: Transaction, seat: Seat) -> Chat:
    chat, view = seat
    roster, summary = view.sees(chat)
    last_sender = Sender(address=summary.last_sender, name=summary.last_sender_name)
    return Chat(
        id=chat.federation_id,
        type="direct" if is_direct(chat) else "group",
        name=chat.subject or None,
        members=_the_pair(roster) if is_direct(chat) else show_members(roster),
        folder=_FOLDER_NAMES[view.folder],
        unread=view.unread,
        unread_count=count_unread(tx, view),
        muted=view.muted,
        can_write=can_write(seat),
        message_count=summary.message_count,
        snippet=summary.snippet if summary.message_count else "",
        last_sender=last_sender if summary.message_count else None,
        active_at=rfc3339(view.active_at),
    )


def can_write(seat: Seat) -> bool:
    chat, view = seat
    return view.is_member and not (is_direct(chat) and is_closed(chat.roster))


def _the_pair(roster: Roster) -> list[Member]:
    """Both, whatever has become of them."""
    entries = sorted(roster.entries.items())
    return [Member(address=one, name=entry.name, known_as=None) for one, entry in entries]


def show_chat_message(
    message: Message, *, is_own: bool, readers: Sequence[str] = ()
) -> ChatMessage:
    """`readers` have read past it. One whom it has yet to reach has not read it."""
    shown = ChatMessage(**dict(message))
    if is_own and message.kind == "message":
        reached = {one.address for one in message.delivery if one.state == "delivered"}
        read_by = [address for address in readers if address in reached]
        shown.receipts = Receipts(
            recipients=len(message.delivery),
            delivered=len(reached),
            read=len(read_by),
            read_by=read_by,
        )
    return shown
