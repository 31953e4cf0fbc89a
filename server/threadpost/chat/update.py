"""Reading, muting and hiding a chat. Only reading is told to anyone else."""

from copy import copy

from threadpost.accounts.people import Person
from threadpost.chat.direct import is_direct
from threadpost.chat.folders import BLOCKED, CHATS, FOLDERS
from threadpost.chat.marks import Mark, advance
from threadpost.chat.schemas import ChatPatch
from threadpost.chat.unread import INCOMING, between
from threadpost.core.transaction import Transaction
from threadpost.threads.gate import Seat, take_seat
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.readers import has_blocked


def update_chat(tx: Transaction, person: Person, chat_id: str, patch: ChatPatch) -> Seat:
    with open_ledger(tx) as ledger:
        chat, view = seat = take_seat(ledger, person, chat_id, CHATS)
        before = copy(view)
        if patch.read_through is not None:
            view.read_up_to(min(patch.read_through, view.last_arrival(chat)))
            _give_receipts(ledger, seat, before.read_through)
        if patch.muted is not None:
            view.muted = patch.muted
        if patch.folder is not None:
            view.folder = FOLDERS[patch.folder]
        if view != before:
            ledger.tell(person.id, chat, "chat.updated")
        return seat


def _give_receipts(ledger: Ledger, seat: Seat, read_before: int) -> None:
    """Someone who was blocked, or left behind, does not learn that the chat was opened."""
    tx, (chat, view) = ledger.tx, seat
    if view.folder == BLOCKED or not view.is_member:
        return
    if is_direct(chat) and any(has_blocked(ledger, view, one) for one in chat.roster.entries):
        return
    places: dict[str, tuple[int, str]] = {}
    for row in tx.execute(INCOMING, **between(view, read_before, view.read_through)):
        places[row.origin] = max(places.get(row.origin, (0, "")), (row.second, row.federation_id))
    for domain, place in sorted(places.items()):
        advance(ledger, chat, Mark(chat.id, domain, view.address, view.account_id, *place, tx.now))
