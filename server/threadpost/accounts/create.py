"""Making an account."""

from sqlalchemy import select

from threadpost.accounts.people import AccountState, Person
from threadpost.accounts.real_email import set_real_email
from threadpost.accounts.schemas import NewAccount
from threadpost.accounts.tables import accounts, addresses
from threadpost.core.addresses import domain_of, is_daemon
from threadpost.core.errors import Problem, invalid
from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction


def create_account(
    tx: Transaction, new: NewAccount, password_hash: str | None, state: AccountState = "active"
) -> Person:
    check_available(tx, new.address)
    person = Person(new_row_id(), new.address, new.name)
    unconfirmed_email = None if state == "active" else new.real_email
    details = {"password_hash": password_hash, "real_email": unconfirmed_email}
    tx.insert(accounts, [person._asdict() | details | {"state": state, "created_at": tx.now}])
    tx.insert(addresses, [{"address": person.address, "account_id": person.id}])
    if new.real_email is not None and state == "active":
        set_real_email(tx, person.id, new.real_email)
    return person


def check_own_domain(tx: Transaction, address: str) -> None:
    if domain_of(address) != tx.settings.domain:
        raise invalid("address", f"{address} is not on this Domain, {tx.settings.domain}")
    if is_daemon(address):
        raise invalid("address", f"{address} is reserved")


def check_available(tx: Transaction, address: str) -> None:
    check_own_domain(tx, address)
    if tx.first(select(addresses).where(addresses.c.address == address)):
        detail = f"{address} is taken, or once was. Choose another address."
        raise Problem(409, "address_taken", detail, field="address")
