"""Dropping for good one's copy of a chat. A direct chat cannot be left, so this closes it."""

from threadpost.accounts.people import Person
from threadpost.chat.direct import is_direct
from threadpost.chat.failures import forget_failures
from threadpost.chat.folders import CHATS
from threadpost.chat.tables import chat_marks
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.mailbox.delete import drop_seats
from threadpost.threads.gate import take_seat
from threadpost.threads.ledger import Ledger


def erase_chat(tx: Transaction, person: Person, chat_id: str) -> None:
    ledger = Ledger(tx)
    seat = take_seat(ledger, person, chat_id, CHATS)
    if seat.view.is_member and not is_direct(seat.conversation):
        raise Problem(409, "still_a_member", "Leave the group before erasing it.")
    forget_failures(tx, seat.view)
    drop_seats(ledger, person, [seat])
    if not ledger.views[seat.conversation.id]:
        tx.execute(chat_marks.delete().where(chat_marks.c.thread_id == seat.conversation.id))
