"""Snoozing: a thread waits in the archive, and comes back to the top of the Inbox, unread."""

from collections.abc import Sequence
from datetime import datetime

from threadpost.accounts.people import Person
from threadpost.core.transaction import Transaction
from threadpost.mailbox.seats import seats_still_held
from threadpost.mailbox.timers import chosen_moment, set_timer
from threadpost.outbox.outcomes import Report
from threadpost.threads.ledger import open_ledger
from threadpost.threads.views import View

END_SNOOZE = "end_snooze"


def snooze(tx: Transaction, person: Person, views: Sequence[View], time: datetime | None) -> None:
    """With no time, it brings back those that are snoozed."""
    if time is None:
        for view in views:
            if view.snoozed_until is not None:
                view.move_to("inbox")
        return
    until = chosen_moment(tx, time, "snoozed_until")
    if changed := [view.thread_id for view in views if view.snoozed_until != until]:
        set_timer(tx, END_SNOOZE, person, until, threads=changed, until=until)
    for view in views:
        view.folder, view.snoozed_until = "archive", until


def end_snoozes(tx: Transaction, reports: Sequence[Report]) -> None:
    """A timer does nothing to a thread that was since moved, or snoozed until another time."""
    with open_ledger(tx) as ledger:
        ledger.open_rows(thread for job, _ in reports for thread in job.payload["threads"])
        for timer in (job.payload for job, _ in reports):
            for conversation, view in seats_still_held(ledger, timer["account"], timer["threads"]):
                if view.snoozed_until == timer["until"]:
                    view.move_to("inbox")
                    view.mark_unread()
                    view.active_at = tx.now
                    ledger.tell(view.account_id, conversation, "thread.updated", notify=True)
