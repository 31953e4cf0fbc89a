"""Filing and marking threads. None of it leaves the Domain (5.6, rule 8)."""

from collections.abc import Sequence
from copy import copy

from threadpost.accounts.people import Person
from threadpost.core.errors import invalid
from threadpost.core.transaction import Transaction
from threadpost.mailbox.labels import ensure_labels, in_order
from threadpost.mailbox.schemas import MAX_LABELS_ON_A_THREAD, ThreadPatch
from threadpost.mailbox.seats import take_seats
from threadpost.mailbox.snooze import snooze
from threadpost.threads.gate import Seat
from threadpost.threads.ledger import open_ledger
from threadpost.threads.shelves import label_shelf
from threadpost.threads.views import View


def update_threads(
    tx: Transaction, person: Person, thread_ids: Sequence[str], patch: ThreadPatch
) -> list[Seat]:
    wanted = ensure_labels(tx, person.id, [*(patch.labels or ()), *patch.add_labels])
    with open_ledger(tx) as ledger:
        seats = take_seats(ledger, person, thread_ids)
        before = [copy(seat.view) for seat in seats]
        if "snoozed_until" in patch.model_fields_set:
            snooze(tx, person, [seat.view for seat in seats], patch.snoozed_until)
        for seat, old_view in zip(seats, before, strict=True):
            _mark_read(patch, seat)
            _file(patch, seat.view)
            _label(patch, seat.view, wanted)
            if seat.view != old_view:
                ledger.tell(person.id, seat.conversation, "thread.updated")
        return seats


def _mark_read(patch: ThreadPatch, seat: Seat) -> None:
    conversation, view = seat
    last_arrival = view.last_arrival(conversation)
    if patch.read_through is not None:
        view.read_up_to(min(patch.read_through, last_arrival))
    elif patch.unread is False:
        view.read_up_to(last_arrival)
    if patch.unread:
        view.mark_unread()


def _file(patch: ThreadPatch, view: View) -> None:
    if patch.folder is not None and patch.snoozed_until is None:
        view.move_to(patch.folder)
    if patch.starred is not None:
        view.starred = patch.starred
    if patch.muted is not None:
        view.muted = patch.muted


def _label(patch: ThreadPatch, view: View, wanted: list[str]) -> None:
    kept = view.labels or [] if patch.labels is None else []
    unwanted = set(map(label_shelf, patch.remove_labels))
    names = in_order(name for name in (*kept, *wanted) if label_shelf(name) not in unwanted)
    if len(names) > max(MAX_LABELS_ON_A_THREAD, len(kept)):
        reason = f"a thread has {MAX_LABELS_ON_A_THREAD} labels at most"
        raise invalid("add_labels", reason, "too_many_labels")
    view.labels = names or None
