"""An account's real address. Once confirmed, it belongs to that account alone."""

from sqlalchemy import select

from threadpost.accounts.people import CONFIRMED, PERSON, Person, update_account
from threadpost.accounts.tables import accounts
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, enqueue
from threadpost.protocol.registrar import hash_of

REAL_EMAIL_CONFIRMED = "real_email_confirmed"
"""A job for the Registrar, which may have mail waiting for that address."""


def find_by_real_email(tx: Transaction, real_email: str) -> Person | None:
    row = tx.first(select(*PERSON).where(accounts.c.real_email == real_email, CONFIRMED))
    return Person(*row) if row else None


def real_email_of(tx: Transaction, account_id: int) -> str | None:
    """Only if it is confirmed."""
    found: str | None = tx.scalar(
        select(accounts.c.real_email).where(accounts.c.id == account_id, CONFIRMED)
    )
    return found


def set_real_email(tx: Transaction, account_id: int, real_email: str) -> None:
    """Call it once the person, or the operator, has vouched for the address."""
    holder = find_by_real_email(tx, real_email)
    if holder is not None and holder.id != account_id:
        detail = f"{real_email} is already the real address of {holder.address}."
        raise Problem(409, "real_email_taken", detail, field="real_email")
    update_account(tx, account_id, real_email=real_email, real_email_hash=hash_of(real_email))
    if tx.settings.registrar:
        payload = {"account_id": account_id, "real_email": real_email}
        enqueue(tx, [Job(REAL_EMAIL_CONFIRMED, REAL_EMAIL_CONFIRMED, payload)])


def clear_real_email(tx: Transaction, account_id: int) -> None:
    update_account(tx, account_id, real_email=None, real_email_hash=None)
