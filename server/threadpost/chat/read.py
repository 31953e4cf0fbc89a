"""Reading a chat's messages, with the reader's receipts and private notices."""

from datetime import datetime

from threadpost.chat.failures import find_failures
from threadpost.chat.marks import Mark, marks_on_our_messages
from threadpost.chat.schemas import ChatMessage
from threadpost.chat.show import show_chat_message
from threadpost.core.clock import SECOND, from_datetime
from threadpost.core.paging import Page
from threadpost.core.transaction import Transaction
from threadpost.threads.gate import Seat
from threadpost.threads.read import Order, list_messages
from threadpost.threads.schemas import Message


def read_chat(
    tx: Transaction, seat: Seat, order: Order, limit: int, cursor: str | None
) -> Page[ChatMessage]:
    page = list_messages(tx, seat, order, limit, cursor)
    marks = marks_on_our_messages(tx, seat.conversation.id) if seat.view.wrote else []
    shown = [_with_receipts(one, seat, marks) for one in page.items]
    failures, step = find_failures(tx, seat.view, shown), 1 if order == "asc" else -1
    items = [item for one in shown for item in [one, *failures.get(one.id, ())][::step]]
    return Page[ChatMessage](items=items, next_cursor=page.next_cursor)


def _with_receipts(message: Message, seat: Seat, marks: list[Mark]) -> ChatMessage:
    if message.sender.address != seat.view.address:
        return show_chat_message(message, is_own=False)
    place = from_datetime(datetime.fromisoformat(message.sent_at)) // SECOND, message.id
    readers = [mark.reader for mark in marks if mark.place >= place]
    return show_chat_message(message, is_own=True, readers=readers)
