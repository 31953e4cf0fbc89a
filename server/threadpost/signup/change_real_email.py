"""Changing an account's real address. The old one holds until the new one is confirmed."""

from sqlalchemy import select

from threadpost.accounts.audit import audit
from threadpost.accounts.client import Client
from threadpost.accounts.emails import require_email, send_email
from threadpost.accounts.links import (
    REAL_EMAIL,
    RESET,
    new_link,
    read_link,
    use_link,
    withdraw_links,
)
from threadpost.accounts.people import PERSON, Person, lock_account
from threadpost.accounts.real_email import clear_real_email, real_email_of, set_real_email
from threadpost.accounts.sessions import Session
from threadpost.accounts.set_password import lock_signed_in
from threadpost.accounts.tables import accounts, links
from threadpost.core.addresses import domain_of
from threadpost.core.clock import DAY
from threadpost.core.errors import invalid
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Row, Transaction
from threadpost.signup.notify import wants_notifications
from threadpost.signup.quotas import inbox_limits
from threadpost.signup.schemas import RealEmail


def show_real_email(tx: Transaction, account_id: int) -> RealEmail:
    waiting = select(links.c.about).filter_by(
        account_id=account_id, purpose=REAL_EMAIL, state="open"
    )
    about = tx.scalar(waiting)
    return RealEmail(
        real_email=real_email_of(tx, account_id),
        pending=about and about["real_email"],
        notifications=wants_notifications(tx, account_id),
    )


def check_elsewhere(tx: Transaction, real_email: str) -> None:
    if domain_of(real_email) == tx.settings.domain:
        raise invalid("real_email", "must be an ordinary email address, not one of this Domain")


def propose_real_email(tx: Transaction, session: Session, real_email: str) -> None:
    """Only whoever holds the link learns whether another account has that address."""
    person = session.person
    require_email(tx)
    check_elsewhere(tx, real_email)
    lock_signed_in(tx, session)
    own_limit = Limit(f"{REAL_EMAIL} {person.id}", 10, DAY, "changes of the real address")
    spend(tx, [own_limit, *inbox_limits(REAL_EMAIL, real_email)])
    withdraw_links(tx, person.id, REAL_EMAIL)
    link = new_link(tx, REAL_EMAIL, DAY, person.id, about={"real_email": real_email})
    send_email(tx, real_email, "real_email", address=person.address, link=link)


def find_proposer(tx: Transaction, token: str) -> Person:
    """Their password must come with the link, which alone shows only who reads that inbox.

    Else a stranger at a mistyped address could confirm it and reset the password, and anyone who
    confirmed a stranger's link would give away the mail that is sent to their real address.
    """
    owner = read_link(tx, token, REAL_EMAIL).owner
    return Person(*tx.execute(select(*PERSON).where(accounts.c.id == owner)).one())


def confirm_real_email(tx: Transaction, token: str, client: Client) -> None:
    account = lock_account(tx, read_link(tx, token, REAL_EMAIL).owner)
    real_email = use_link(tx, token, REAL_EMAIL).about["real_email"]
    if real_email != account.real_email:
        set_real_email(tx, account.id, real_email)
        _part_with_old_address(tx, account)
        audit(tx, account.id, "real_email.changed", client.ip)


def remove_real_email(tx: Transaction, account_id: int, client: Client) -> None:
    account = lock_account(tx, account_id)
    _part_with_old_address(tx, account)
    if account.real_email is not None:
        clear_real_email(tx, account_id)
        audit(tx, account_id, "real_email.removed", client.ip)


def _part_with_old_address(tx: Transaction, account: Row) -> None:
    withdraw_links(tx, account.id, RESET, REAL_EMAIL)
    if account.real_email is not None and tx.settings.mail_url is not None:
        send_email(tx, account.real_email, "real_email_gone", address=account.address)
