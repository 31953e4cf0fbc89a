"""Deleting an account: it leaves its threads, its data is erased, and its addresses are retired.

A feature's rows go if their table has a column `account_id`, unless the table has
`info={"outlives_account": True}`. Only what people share, such as threads, needs a step here.
"""

from sqlalchemy import select

from threadpost.accounts.people import Person, get_person, lock_account, update_account
from threadpost.accounts.real_email import clear_real_email
from threadpost.accounts.sessions import end_sessions
from threadpost.accounts.tables import accounts, addresses
from threadpost.changes.tables import changes, feeds
from threadpost.chat.erase import forget_readers
from threadpost.core.all_tables import all_tables
from threadpost.core.clock import DAY
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.mailbox.erase import erase_mailbox
from threadpost.meetings.erase import leave_meetings
from threadpost.signup.sign_up import has_had_mail

_UNCONFIRMED_FOR = 7 * DAY
_SIGNUPS_AT_ONCE = 200


def get_by_own_address(tx: Transaction, address: str) -> Person:
    """Whoever names an alias may mean to delete only that."""
    person = get_person(tx, address)
    if person.address != address:
        detail = f"{address} is an alias. To delete its whole account, name {person.address}."
        raise Problem(409, "is_alias", detail)
    return person


def delete_step(tx: Transaction, account_id: int) -> bool:
    """Call it until it returns True, in a transaction each, so that other people's mail moves.

    Until then the account is listed as disabled, and deleting it again carries on.
    """
    account = lock_account(tx, account_id)
    if account.state == "active":
        update_account(tx, account_id, state="disabled")
    end_sessions(tx, account_id)
    person = Person(account_id, account.address, account.name)
    forget_readers(tx, person)
    if not (leave_meetings(tx, person) and erase_mailbox(tx, person)):
        return False
    for table in reversed(all_tables().sorted_tables):
        if "account_id" in table.c and not table.info.get("outlives_account"):
            tx.execute(table.delete().where(table.c.account_id == account_id))
    clear_real_email(tx, account_id)
    update_account(tx, account_id, state="deleted", name="", password_hash=None)
    return True


def drop_feeds_of_the_deleted(tx: Transaction) -> None:
    """A delivery that settles after its author is gone starts a new feed, which holds only ids."""
    deleted = select(accounts.c.id).where(accounts.c.state == "deleted")
    for table in (changes, feeds):
        tx.execute(table.delete().where(table.c.account_id.in_(deleted)))


def drop_abandoned_signups(tx: Transaction) -> None:
    """An address that nobody ever wrote to is free again."""
    abandoned = select(accounts.c.id).where(
        accounts.c.state == "unconfirmed", accounts.c.created_at < tx.now - _UNCONFIRMED_FOR
    )
    for row in tx.all(abandoned.limit(_SIGNUPS_AT_ONCE).with_for_update(key_share=True)):
        is_unused = not has_had_mail(tx, row.id)
        while not delete_step(tx, row.id):
            pass
        if is_unused:
            tx.execute(addresses.delete().where(addresses.c.account_id == row.id))
            tx.execute(accounts.delete().where(accounts.c.id == row.id))
