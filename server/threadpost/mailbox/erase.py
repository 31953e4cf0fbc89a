"""Erasing the whole mailbox of an account that is being deleted."""

from threadpost.accounts.people import Person
from threadpost.changes.tables import changes, feeds
from threadpost.core.tables import first_answers
from threadpost.core.transaction import Transaction
from threadpost.files.holds import OWN_HOLDERS, release
from threadpost.files.tables import files
from threadpost.mailbox.delete import delete_some
from threadpost.mailbox.tables import drafts, labels
from threadpost.mailbox.timers import cancel_timers_of
from threadpost.threads.tables import blocks, folder_counts


def erase_mailbox(tx: Transaction, person: Person) -> bool:
    """One step of bounded size. Call it until it returns True."""
    if delete_some(tx, person, None):
        return False
    cancel_timers_of(tx, person)
    release(tx, files.c.holder.in_(OWN_HOLDERS) & (files.c.holder_id == person.id))
    for table in (drafts, labels, blocks, first_answers, folder_counts, changes, feeds):
        tx.execute(table.delete().where(table.c.account_id == person.id))
    return True
