"""Listing and counting a person's chats."""

from threadpost.chat.folders import FOLDERS, SHOWN
from threadpost.chat.schemas import Chat, ChatCounts, ChatFolder
from threadpost.chat.show import show_chat
from threadpost.core.paging import Page
from threadpost.core.transaction import Transaction
from threadpost.mailbox.folders import find_counts
from threadpost.mailbox.listing import list_seats


def list_chats(
    tx: Transaction, account_id: int, folder: ChatFolder, limit: int, cursor: str | None
) -> Page[Chat]:
    seats, next_cursor = list_seats(tx, account_id, FOLDERS[folder], None, limit, cursor)
    return Page[Chat](items=[show_chat(tx, seat) for seat in seats], next_cursor=next_cursor)


def count_chats(tx: Transaction, account_id: int) -> ChatCounts:
    return ChatCounts(**find_counts(tx, account_id, [SHOWN])[SHOWN])
