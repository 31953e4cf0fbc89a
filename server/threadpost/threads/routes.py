from fastapi import APIRouter

from threadpost.accounts.gate import Caller, Sender
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import Db
from threadpost.core.database import Database
from threadpost.core.express import express
from threadpost.core.idempotency import IdempotencyKey, Once, write_once
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.core.transaction import Transaction
from threadpost.threads import read
from threadpost.threads.compose import clean_html
from threadpost.threads.gate import find_seat
from threadpost.threads.invite import invite
from threadpost.threads.leave import remove_member
from threadpost.threads.read import Order
from threadpost.threads.schemas import (
    Message,
    NewMembers,
    NewMessage,
    NewThread,
    Thread,
)
from threadpost.threads.send import Send, send_all, send_one
from threadpost.threads.show import show_thread
from threadpost.threads.write import Content

router = APIRouter(tags=["Threads"])


async def commit_send(db: Database, once: Once | None, send: Send) -> Message:
    if once is None:
        return await db.write_together(send_all, send)
    return await write_once(db, once, send.author.id, Message, send_one, send)


@router.post("/threads", status_code=201)
@express
async def create_thread(new: NewThread, caller: Sender, once: IdempotencyKey, db: Db) -> Message:
    """Start a thread. The answer means that the message is on disk, and will be delivered."""
    content = Content(new.body, await clean_html(new.body_html))
    send = Send(caller, content, new.attachments, to=new.to, subject=new.subject)
    return await commit_send(db, once, send)


@router.get("/threads/{thread_id}/messages")
@express
async def list_messages(
    thread_id: str,
    caller: Caller,
    db: Db,
    order: Order = "asc",
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Message]:
    """A thread's messages and notices, in the order that every Domain shows."""
    return await read.read_thread(
        db,
        lambda tx: find_seat(tx, caller, thread_id),
        lambda tx, seat: read.list_messages(tx, seat, order, limit, cursor),
    )


@router.post("/threads/{thread_id}/messages", status_code=201)
@express
async def create_message(
    thread_id: str, new: NewMessage, caller: Sender, once: IdempotencyKey, db: Db
) -> Message:
    """Reply to everyone on a thread. Someone who has left gets `403 not_a_member`."""
    content = Content(new.body, await clean_html(new.body_html))
    return await commit_send(db, once, Send(caller, content, new.attachments, thread_id))


@router.get("/threads/{thread_id}")
async def get_thread(thread_id: str, caller: Caller, db: Db) -> Thread:
    """One thread, without its messages."""
    return show_thread(await db.read(find_seat, caller, thread_id))


@router.post("/threads/{thread_id}/members")
async def add_members(
    thread_id: str, new: NewMembers, caller: Caller, once: IdempotencyKey, db: Db
) -> Thread:
    """Invite people. They will see the whole thread, from its first message."""

    def action(tx: Transaction) -> Thread:
        return show_thread(invite(tx, caller, thread_id, new.addresses))

    return await write_once(db, once, caller.id, Thread, action)


@router.delete("/threads/{thread_id}/members/{address:path}", status_code=204)
async def leave_thread(thread_id: str, address: TypedAddress, caller: Caller, db: Db) -> None:
    """Leave, and keep what has arrived so far. Anyone else's address is `403 not_yourself`."""
    await db.write(remove_member, caller, thread_id, address)
