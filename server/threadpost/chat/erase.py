"""Dropping for good one's copy of a chat. A direct chat cannot be left, so this closes it."""

from sqlalchemy import ColumnElement, exists, select

from threadpost.accounts.people import Person
from threadpost.chat.direct import is_direct
from threadpost.chat.failures import forget_failures
from threadpost.chat.folders import CHATS, FOLDERS
from threadpost.chat.tables import chat_marks
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.mailbox.delete import drop_seats
from threadpost.threads.gate import take_seat
from threadpost.threads.ledger import Ledger
from threadpost.threads.tables import views


def erase_chat(tx: Transaction, person: Person, chat_id: str) -> None:
    ledger = Ledger(tx)
    seat = take_seat(ledger, person, chat_id, CHATS)
    if seat.view.is_member and not is_direct(seat.conversation):
        raise Problem(409, "still_a_member", "Leave the group before erasing it.")
    forget_failures(tx, seat.view)
    forget_readers(tx, person, views.c.thread_id == seat.conversation.id)
    drop_seats(ledger, person, [seat])


def forget_readers(tx: Transaction, person: Person, *which: ColumnElement[bool]) -> None:
    """Of the chats that the person is about to drop, and that nobody else here holds."""
    other = views.alias()
    is_shared = exists().where(
        other.c.thread_id == views.c.thread_id, other.c.account_id != person.id
    )
    theirs = (views.c.account_id == person.id) & views.c.folder.in_(FOLDERS.values())
    last_copies = select(views.c.thread_id).where(theirs, ~is_shared, *which)
    tx.execute(chat_marks.delete().where(chat_marks.c.thread_id.in_(last_copies)))
