"""Dropping for good one's copy of a chat that is over."""

from threadpost.accounts.people import Person
from threadpost.chat.failures import forget_failures
from threadpost.chat.folders import CHATS
from threadpost.chat.show import can_write
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.mailbox.delete import drop_seats
from threadpost.threads.gate import take_seat
from threadpost.threads.ledger import Ledger


def erase_chat(tx: Transaction, person: Person, chat_id: str) -> None:
    ledger = Ledger(tx)
    seat = take_seat(ledger, person, chat_id, CHATS)
    if can_write(seat):
        raise Problem(409, "still_a_member", "Only a chat that you are no longer in can be erased.")
    forget_failures(tx, seat.view)
    drop_seats(ledger, person, [seat])
