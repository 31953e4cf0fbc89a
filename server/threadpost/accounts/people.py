"""Finding the people of this Domain."""

from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, select

from threadpost.accounts.tables import accounts, addresses
from threadpost.core.errors import not_found
from threadpost.core.prepared import Prepared
from threadpost.core.remembered import FORGET
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction

AccountState = Literal["active", "disabled", "unconfirmed", "waiting", "deleted"]
"""Only `active` signs in, and all but `deleted` receive mail. Someone has asked for an
`unconfirmed` account by signing up; a Registrar keeps a `waiting` one for an External address."""

CONFIRMED = accounts.c.state.in_(("active", "disabled"))


class Person(NamedTuple):
    id: int
    address: str
    """The account's own address, even when it was found by an alias."""
    name: str


PERSON = (accounts.c.id, accounts.c.address, accounts.c.name)

_FIND = Prepared(
    select(addresses.c.address.label("wanted"), *PERSON)
    .join_from(addresses, accounts)
    .where(among(addresses.c.address, "wanted"), accounts.c.state != "deleted")
)


def find_people(tx: Transaction, wanted: list[str]) -> dict[str, Person]:
    """Those of the addresses that receive mail here."""
    return {row[0]: Person(*row[1:]) for row in tx.all(_FIND, wanted=wanted)}


def get_person(tx: Transaction, address: str) -> Person:
    if person := find_people(tx, [address]).get(address):
        return person
    raise not_found(f"account as {address}")


def owner_of(address: str) -> ColumnElement[int]:
    return select(addresses.c.account_id).where(addresses.c.address == address).scalar_subquery()


def addresses_of(tx: Transaction, account_id: int) -> list[str]:
    owned = select(addresses.c.address).where(addresses.c.account_id == account_id)
    return list(tx.execute(owned.order_by(addresses.c.address)).scalars())


def aliases_of(tx: Transaction, account_id: int, own_address: str) -> list[str]:
    return [address for address in addresses_of(tx, account_id) if address != own_address]


def lock_account(tx: Transaction, account_id: int) -> Row:
    """Orders the changes to one account's security. Mail for it is not held up."""
    this = select(accounts).where(accounts.c.id == account_id)
    return tx.execute(this.with_for_update(key_share=True)).one()


def update_account(tx: Transaction, account_id: int, **values: str | None) -> None:
    tx.update(accounts, [{"id": account_id, **values}])
    tx.wake(FORGET)
