"""A new password. Whatever was gained by knowing the old one ends with it."""

from sqlalchemy import ColumnElement, Table

from threadpost.accounts.audit import audit
from threadpost.accounts.client import Client
from threadpost.accounts.gate import unauthorized
from threadpost.accounts.links import REAL_EMAIL, RESET, SETUP, withdraw_links
from threadpost.accounts.mandates import revoke_mandates
from threadpost.accounts.people import lock_account, update_account
from threadpost.accounts.sessions import Session, end_sessions, find_session
from threadpost.accounts.tables import sessions
from threadpost.core.all_tables import all_tables
from threadpost.core.transaction import Transaction
from threadpost.outbox.tables import jobs


def access_tables() -> list[Table]:
    """Those in which a feature keeps secrets of its own that open part of an account."""
    return [table for table in all_tables().tables.values() if table.info.get("grants_access")]


def set_password(
    tx: Transaction, account_id: int, password_hash: str | None, *ending: ColumnElement[bool]
) -> None:
    """Ends every session and API token, or those that `ending` chooses."""
    update_account(tx, account_id, password_hash=password_hash)
    end_sessions(tx, account_id, *ending)
    withdraw_links(tx, account_id, SETUP, RESET, REAL_EMAIL)
    revoke_mandates(tx, jobs.c.address == lock_account(tx, account_id).address)
    for table in access_tables():
        tx.execute(table.delete().where(table.c.account_id == account_id))


def change_password(tx: Transaction, session: Session, password_hash: str, client: Client) -> None:
    lock_signed_in(tx, session)
    set_password(tx, session.person.id, password_hash, sessions.c.id != session.id)
    audit(tx, session.person.id, "password.changed", client.ip)


def lock_signed_in(tx: Transaction, session: Session) -> None:
    """A request that was under way during a reset must not undo it, or outlast it."""
    lock_account(tx, session.person.id)
    if find_session(tx, session.token_hash) is None:
        raise unauthorized()
