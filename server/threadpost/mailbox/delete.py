"""Deleting threads for good: the person leaves them, and drops their own copy."""

from collections.abc import Sequence

from sqlalchemy import select

from threadpost.accounts.people import Person
from threadpost.core.idempotency import forget_answers
from threadpost.core.transaction import Transaction
from threadpost.mailbox.erase_content import erase_unheld
from threadpost.mailbox.schemas import MAX_BATCH
from threadpost.mailbox.seats import seats_still_held, take_seats
from threadpost.threads.gate import Seat
from threadpost.threads.leave import leave
from threadpost.threads.ledger import Ledger
from threadpost.threads.tables import views
from threadpost.threads.unheld import mark_unheld


def delete_threads(tx: Transaction, person: Person, thread_ids: Sequence[str]) -> None:
    ledger = Ledger(tx)
    drop_seats(ledger, person, take_seats(ledger, person, thread_ids))


def delete_some(tx: Transaction, person: Person, folder: str | None) -> bool:
    """One batch from a folder, or from all of them. False when there was nothing left."""
    query = select(views.c.thread_id).where(views.c.account_id == person.id).limit(MAX_BATCH)
    chosen = tx.all(query if folder is None else query.where(views.c.folder == folder))
    ledger = Ledger(tx)
    seats = seats_still_held(ledger, person.id, [row.thread_id for row in chosen])
    # A new message may have taken one out of the folder before we had its lock.
    drop_seats(ledger, person, [seat for seat in seats if folder in (None, seat.view.folder)])
    return bool(chosen)


def drop_seats(ledger: Ledger, person: Person, seats: Sequence[Seat]) -> None:
    for seat in seats:
        conversation = seat.conversation
        leave(ledger, person, seat)
        del ledger.views[conversation.id][person.id]
        ledger.tell(person.id, conversation, f"{conversation.face.noun}.deleted")
    ledger.save()
    tx = ledger.tx
    seen = {conversation.id: view.last_arrival(conversation) for conversation, view in seats}
    forget_answers(tx, person.id, [seat.conversation.federation_id for seat in seats])
    mark_unheld(tx, seen, tx.now)
    erase_unheld(tx, seen.keys())
