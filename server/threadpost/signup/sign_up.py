"""Signing up. The answer is always the same, and the email says what came of it.

The password is chosen at the link. Chosen before it, a stranger could sign up with someone's real
address, wait for them to confirm it, and share their account.
"""

import re

from sqlalchemy import exists, select

from threadpost.accounts.activate import activate
from threadpost.accounts.client import Client
from threadpost.accounts.create import check_own_domain, create_account
from threadpost.accounts.emails import require_email, send_email
from threadpost.accounts.links import SIGNUP, new_link, read_link, use_link, withdraw_links
from threadpost.accounts.people import lock_account
from threadpost.accounts.real_email import find_by_real_email
from threadpost.accounts.schemas import NewAccount, NewSession
from threadpost.accounts.tables import accounts, addresses
from threadpost.changes.tables import feeds
from threadpost.core.clock import DAY
from threadpost.core.errors import Problem, invalid
from threadpost.core.transaction import Transaction
from threadpost.signup.change_real_email import check_elsewhere
from threadpost.signup.quotas import count_request, take_quietly
from threadpost.signup.schemas import NewSignup

_PLAIN_NAME = re.compile("[a-z0-9][a-z0-9._-]{0,63}")  # no letter that passes for another
_OFFICIAL_NAMES = {"abuse", "admin", "administrator", "hostmaster", "no-reply", "noreply"}
_OFFICIAL_NAMES |= {"postmaster", "root", "security", "support", "webmaster"}


def sign_up(tx: Transaction, new: NewSignup, client: Client) -> None:
    _check_request(tx, new)
    count_request(tx, client)
    if not take_quietly(tx, SIGNUP, new.real_email):
        return
    # Reserved even for a real address that has an account, or writing to it would tell which.
    account_id = _reserve(tx, new)
    if holder := find_by_real_email(tx, new.real_email):
        send_email(tx, new.real_email, "signup_has_account", address=holder.address)
    elif account_id is None:
        send_email(tx, new.real_email, "signup_taken", address=new.address)
    else:
        link = new_link(tx, SIGNUP, DAY, account_id)
        send_email(tx, new.real_email, "signup", address=new.address, link=link)


def confirm_signup(tx: Transaction, token: str, password_hash: str, client: Client) -> NewSession:
    account = lock_account(tx, read_link(tx, token, SIGNUP).owner)
    use_link(tx, token, SIGNUP)
    withdraw_links(tx, account.id, SIGNUP)
    return activate(tx, account.id, password_hash, client)


def has_had_mail(tx: Transaction, account_id: int) -> bool:
    return bool(tx.scalar(select(exists().where(feeds.c.account_id == account_id))))


def _check_request(tx: Transaction, new: NewSignup) -> None:
    if tx.settings.signup != "open":
        raise Problem(403, "signup_closed", "This Domain's operator makes its accounts.")
    require_email(tx)
    check_own_domain(tx, new.address)
    check_elsewhere(tx, new.real_email)
    local_part = new.address.rpartition("@")[0]
    if not _PLAIN_NAME.fullmatch(local_part):
        raise invalid("address", "may hold up to 64 of a-z, 0-9, '.', '_' and '-' before the @")
    if local_part in _OFFICIAL_NAMES:
        raise invalid("address", f"{new.address} is reserved")


def _reserve(tx: Transaction, new: NewSignup) -> int | None:
    """None if the address is taken. Until mail waits, a sign-up with a typo can be made again."""
    held = select(accounts).join(addresses).where(addresses.c.address == new.address)
    row = tx.first(held.with_for_update(of=accounts))
    if row is None:
        return create_account(tx, NewAccount(**dict(new)), None, "unconfirmed").id
    if row.state != "unconfirmed":
        return None
    if row.real_email != new.real_email:
        if has_had_mail(tx, row.id):
            return None
        withdraw_links(tx, row.id, SIGNUP)
    renewed = {"name": new.name, "real_email": new.real_email, "created_at": tx.now}
    tx.update(accounts, [{"id": row.id} | renewed])
    return int(row.id)
