"""Filing and marking a thread. None of it leaves the Domain (5.6, rule 8)."""

from copy import copy

from threadpost.accounts.people import Person
from threadpost.core.transaction import Transaction
from threadpost.mailbox.schemas import ThreadPatch
from threadpost.threads.gate import Seat, take_seat
from threadpost.threads.ledger import open_ledger


def update_thread(tx: Transaction, person: Person, thread_id: str, patch: ThreadPatch) -> Seat:
    with open_ledger(tx) as ledger:
        seat = take_seat(ledger, person, thread_id)
        before = copy(seat.view)
        _apply(patch, seat)
        if seat.view != before:
            ledger.tell(person.id, seat.conversation, "thread.updated")
        return seat


def _apply(patch: ThreadPatch, seat: Seat) -> None:
    conversation, view = seat
    last_arrival = view.last_arrival(conversation)
    if patch.read_through is not None:
        view.read_up_to(min(patch.read_through, last_arrival))
    elif patch.unread is False:
        view.read_up_to(last_arrival)
    if patch.unread:
        view.mark_unread()
    for name in ("folder", "starred", "muted"):
        if (value := getattr(patch, name)) is not None:
            setattr(view, name, value)
