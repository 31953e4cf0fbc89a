"""What an operator can do to an account."""

from sqlalchemy import select

from threadpost.accounts.audit import audit
from threadpost.accounts.client import OPERATOR
from threadpost.accounts.create import check_available, create_account
from threadpost.accounts.links import REAL_EMAIL, RESET, SETUP, issue_url, new_link, withdraw_links
from threadpost.accounts.listing import show_account
from threadpost.accounts.people import get_person, lock_account, update_account
from threadpost.accounts.schemas import Account, AccountToSetUp, NewAccount
from threadpost.accounts.sessions import end_sessions
from threadpost.accounts.set_password import set_password
from threadpost.accounts.tables import accounts, addresses
from threadpost.accounts.totp import disable_totp
from threadpost.core.clock import DAY
from threadpost.core.errors import Problem
from threadpost.core.transaction import Row, Transaction

_SETUP_LIFETIME = 7 * DAY


def add_account(tx: Transaction, new: NewAccount, password_hash: str | None) -> AccountToSetUp:
    person = create_account(tx, new, password_hash)
    audit(tx, person.id, "account.opened", OPERATOR.ip)
    return _hand_over(tx, person.id)


def reset_password(
    tx: Transaction, address: str, password_hash: str | None, *, remove_totp: bool
) -> AccountToSetUp:
    """The old password stops working at once, with or without a new one."""
    account = _lock_opened(tx, address)
    set_password(tx, account.id, password_hash)
    audit(tx, account.id, "password.reset", OPERATOR.ip)
    if remove_totp:
        disable_totp(tx, account.id, OPERATOR)
    return _hand_over(tx, account.id)


def disable(tx: Transaction, address: str) -> Account:
    account = _lock_opened(tx, address)
    if account.state == "active":
        update_account(tx, account.id, state="disabled")
        end_sessions(tx, account.id)
        withdraw_links(tx, account.id, RESET, REAL_EMAIL)
        audit(tx, account.id, "account.disabled", OPERATOR.ip)
    return show_account(tx, lock_account(tx, account.id))


def enable(tx: Transaction, address: str) -> Account:
    account = _lock_opened(tx, address)
    if account.state == "disabled":
        update_account(tx, account.id, state="active")
        audit(tx, account.id, "account.enabled", OPERATOR.ip)
    return show_account(tx, lock_account(tx, account.id))


def add_alias(tx: Transaction, address: str, alias: str) -> Account:
    """A deleted account's address will do. It has left its threads, so it brings no past."""
    account = _lock_opened(tx, address)
    deleted = select(accounts.c.id).where(accounts.c.state == "deleted")
    retired = (addresses.c.address == alias) & addresses.c.account_id.in_(deleted)
    tx.execute(addresses.delete().where(retired))
    check_available(tx, alias)
    tx.insert(addresses, [{"address": alias, "account_id": account.id}])
    audit(tx, account.id, "alias.added", OPERATOR.ip)
    return show_account(tx, account)


def _lock_opened(tx: Transaction, address: str) -> Row:
    account = lock_account(tx, get_person(tx, address).id)
    if account.state not in ("active", "disabled"):
        detail = f"{address} is {account.state}: its owner has yet to open it, by an emailed link."
        raise Problem(409, "account_not_opened", detail)
    return account


def _hand_over(tx: Transaction, account_id: int) -> AccountToSetUp:
    account, url = lock_account(tx, account_id), None
    if account.password_hash is None:
        url = issue_url(tx, new_link(tx, SETUP, _SETUP_LIFETIME, account_id).id)
    return AccountToSetUp(**dict(show_account(tx, account)), setup_url=url)
