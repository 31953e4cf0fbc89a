"""Leaving a thread. It needs no other Domain's consent, and nobody can do it for another."""

from collections.abc import Collection

from threadpost.accounts.people import Person, addresses_of
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.protocol.roster import Change
from threadpost.threads.conversation import IMPORTED
from threadpost.threads.gate import MAILBOX_KINDS, Seat, take_seat
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.write import write


def remove_member(
    tx: Transaction,
    person: Person,
    thread_id: str,
    address: str,
    kinds: Collection[str] = MAILBOX_KINDS,
) -> None:
    with open_ledger(tx) as ledger:
        seat = take_seat(ledger, person, thread_id, kinds)
        if address not in addresses_of(tx, person.id):
            raise Problem(403, "not_yourself", "Nobody can remove someone else from a thread.")
        leave(ledger, person, seat)


def leave(ledger: Ledger, person: Person, seat: Seat) -> None:
    """Under every address that the person is on it as. Does nothing if they have left."""
    if seat.view.is_member and seat.conversation.kind != IMPORTED:
        own = {seat.view.address, *addresses_of(ledger.tx, person.id)}
        left = tuple(address for address in seat.conversation.roster.members() if address in own)
        write(ledger, seat.conversation, person, None, Change(left=left))
