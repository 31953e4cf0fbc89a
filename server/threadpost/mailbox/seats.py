"""Opening several of one person's threads at once."""

from collections.abc import Iterable, Sequence

from threadpost.accounts.people import Person
from threadpost.core.errors import Problem
from threadpost.threads.gate import Seat, normal_id, take_seat
from threadpost.threads.ledger import Ledger


def take_seats(ledger: Ledger, person: Person, thread_ids: Sequence[str]) -> list[Seat]:
    """All of them, or `404` for the first that is not the person's."""
    ledger.open(map(normal_id, thread_ids))
    ledger.expect([], [])
    seats = {}
    for position, thread_id in enumerate(thread_ids):
        try:
            seats[normal_id(thread_id)] = take_seat(ledger, person, thread_id)
        except Problem as problem:
            problem.field = f"ids[{position}]" if len(thread_ids) > 1 else None
            raise
    return list(seats.values())


def seats_still_held(ledger: Ledger, account_id: int, row_ids: Iterable[int]) -> list[Seat]:
    """For threads that were chosen before they were locked."""
    conversations = ledger.open_rows(row_ids)
    ledger.expect([], [])
    held = ((one, ledger.views[one.id].get(account_id)) for one in conversations)
    return [Seat(conversation, view) for conversation, view in held if view is not None]
