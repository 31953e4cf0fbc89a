"""Taking an alias from an account.

Like a deleted account's address it leaves its threads, so it can go to someone else with no past.
"""

from collections.abc import Iterable

from sqlalchemy import select

from threadpost.accounts.audit import audit
from threadpost.accounts.client import OPERATOR
from threadpost.accounts.people import Person, aliases_of, get_person
from threadpost.accounts.tables import accounts, addresses
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction
from threadpost.mailbox.seats import seats_still_held
from threadpost.meetings.erase import leave_meetings
from threadpost.meetings.tables import seats
from threadpost.protocol.roster import Change
from threadpost.threads.conversation import IMPORTED
from threadpost.threads.ledger import open_ledger
from threadpost.threads.tables import threads, views
from threadpost.threads.write import write

_AT_ONCE = 200


async def remove_alias(db: Database, address: str, alias: str) -> None:
    """In short transactions, so that other people's mail moves. If it is cut short, repeat it."""
    person = await db.read(_get_holder, address, alias)
    known = await db.read_at_length(_threads_naming, person, alias)
    for start in range(0, len(known), _AT_ONCE):
        await db.write(_leave, person, alias, known[start : start + _AT_ONCE])
    while not await db.write(_finish, person, alias, known):
        pass


def _get_holder(tx: Transaction, address: str, alias: str) -> Person:
    person = get_person(tx, address)
    if alias not in aliases_of(tx, person.id, person.address):
        raise Problem(404, "not_found", f"{alias} is no alias of {person.address}.")
    return person


def _threads_naming(tx: Transaction, person: Person, alias: str) -> list[int]:
    held = select(threads.c.id).join_from(views, threads).where(views.c.account_id == person.id)
    naming = threads.c.roster.contains(f'"{alias}"', autoescape=True)
    return list(tx.execute(held.where(naming, threads.c.kind != IMPORTED)).scalars())


def _leave(tx: Transaction, person: Person, alias: str, thread_ids: Iterable[int]) -> None:
    """Someone who is on a thread under another address too stays on it, as that one."""
    others = {person.address, *aliases_of(tx, person.id, person.address)} - {alias}
    with open_ledger(tx) as ledger:
        for conversation, view in seats_still_held(ledger, person.id, thread_ids):
            members = conversation.roster.members()
            if view.is_member and alias in members:
                if view.address == alias:
                    view.address = min(others.intersection(members), default=alias)
                write(ledger, conversation, person, None, Change(left=(alias,)))


def _finish(tx: Transaction, person: Person, alias: str, known: list[int]) -> bool:
    if not leave_meetings(tx, person, seats.c.address == alias):
        return False
    _leave(tx, person, alias, {*_threads_naming(tx, person, alias)} - {*known})
    _retire(tx, person, alias)
    return True


def _retire(tx: Transaction, person: Person, alias: str) -> None:
    """It passes to a deleted account of that name, which keeps it from any new account."""
    keeper = tx.scalar(select(accounts.c.id).where(accounts.c.address == alias))
    if keeper is None:
        row = {"id": (keeper := new_row_id()), "address": alias, "name": "", "state": "deleted"}
        tx.insert(accounts, [row | {"created_at": tx.now}])
    tx.update(addresses, [{"address": alias, "account_id": keeper}])
    audit(tx, person.id, "alias.removed", OPERATOR.ip)
