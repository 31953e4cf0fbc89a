from typing import Annotated

from fastapi import APIRouter, Query

from threadpost.accounts.gate import Caller, Sender
from threadpost.chat.erase import erase_chat
from threadpost.chat.folders import CHATS, FOLDERS
from threadpost.chat.listing import count_chats, list_chats
from threadpost.chat.members import add_to_group, leave_group
from threadpost.chat.read import read_chat
from threadpost.chat.say import say_all, say_one
from threadpost.chat.schemas import Chat, ChatCounts, ChatFolder, ChatMessage, ChatPatch, NewChat
from threadpost.chat.search import search_chats
from threadpost.chat.show import show_chat
from threadpost.chat.start import start_chat
from threadpost.chat.update import update_chat
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import Db
from threadpost.core.express import express
from threadpost.core.idempotency import IdempotencyKey, write_once
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.find import Search
from threadpost.mailbox.search.follow import catch_up
from threadpost.threads.compose import clean_html
from threadpost.threads.gate import find_seat
from threadpost.threads.read import Order, read_thread
from threadpost.threads.schemas import NewMembers, NewMessage
from threadpost.threads.send import Send
from threadpost.threads.write import Content

router = APIRouter(tags=["Chats"])


@router.post("/chats/{chat_id}/messages", status_code=201)
@express
async def create_chat_message(
    chat_id: str, new: NewMessage, caller: Sender, once: IdempotencyKey, db: Db
) -> ChatMessage:
    """Write in a chat. The answer means that the message is on disk, and will be delivered."""
    content = Content(new.body, await clean_html(new.body_html))
    send = Send(caller, content, new.attachments, chat_id, kinds=CHATS)
    if once is None:
        return await db.write_together(say_all, send)
    return await write_once(db, once, caller.id, ChatMessage, say_one, send)


@router.get("/chats/{chat_id}/messages")
@express
async def list_chat_messages(
    chat_id: str,
    caller: Caller,
    db: Db,
    order: Order = "asc",
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[ChatMessage]:
    """In the order that every Domain shows. Private notices of failure come on top of `limit`."""
    return await read_thread(
        db,
        lambda tx: find_seat(tx, caller, chat_id, CHATS),
        lambda tx, seat: read_chat(tx, seat, order, limit, cursor),
    )


@router.post("/chats", status_code=201)
async def create_chat(new: NewChat, caller: Caller, once: IdempotencyKey, db: Db) -> Chat:
    """Start a group, or get the one direct chat with a person, starting it if there is none."""

    def action(tx: Transaction) -> Chat:
        return show_chat(tx, start_chat(tx, caller, new.to, new.name))

    return await write_once(db, once, caller.id, Chat, action)


@router.get("/chats")
async def get_chats(
    caller: Caller,
    db: Db,
    folder: ChatFolder | None = None,
    q: Annotated[str, Query(max_length=2000, description="A search, as for mail.")] = "",
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Chat]:
    """Latest activity first. With `q`, newest match first, and hidden chats too."""
    if q.strip():
        await catch_up(db)
        asked = Search(caller.id, q, limit, cursor, folder and FOLDERS[folder])
        return await db.read_at_length(search_chats, asked)
    return await db.read_at_length(list_chats, caller.id, folder or "shown", limit, cursor)


@router.get("/chats/counts")
async def get_chat_counts(caller: Caller, db: Db) -> ChatCounts:
    """How many chats are shown, and how many of them are unread."""
    return await db.read(count_chats, caller.id)


@router.get("/chats/{chat_id}")
async def get_chat(chat_id: str, caller: Caller, db: Db) -> Chat:
    """One chat, without its messages."""
    return await db.read_at_length(lambda tx: show_chat(tx, find_seat(tx, caller, chat_id, CHATS)))


@router.patch("/chats/{chat_id}")
async def patch_chat(chat_id: str, patch: ChatPatch, caller: Caller, db: Db) -> Chat:
    """Mark as read, mute, hide, or show again."""
    return await db.write(lambda tx: show_chat(tx, update_chat(tx, caller, chat_id, patch)))


@router.delete("/chats/{chat_id}", status_code=204)
async def delete_chat(chat_id: str, caller: Caller, db: Db, erase: bool = False) -> None:
    """Hide a chat until its next message. `erase` drops it for good, and closes a direct chat."""
    if erase:
        await db.write(erase_chat, caller, chat_id)
    else:
        await db.write(update_chat, caller, chat_id, ChatPatch(folder="hidden"))


@router.post("/chats/{chat_id}/members")
async def add_chat_members(
    chat_id: str, new: NewMembers, caller: Caller, once: IdempotencyKey, db: Db
) -> Chat:
    """Invite people to a group. They will see all of it. A direct chat is `409 direct_chat`."""

    def action(tx: Transaction) -> Chat:
        return show_chat(tx, add_to_group(tx, caller, chat_id, new.addresses))

    return await write_once(db, once, caller.id, Chat, action)


@router.delete("/chats/{chat_id}/members/{address:path}", status_code=204)
async def leave_chat(chat_id: str, address: TypedAddress, caller: Caller, db: Db) -> None:
    """Leave a group, and keep what has arrived so far."""
    await db.write(leave_group, caller, chat_id, address)
