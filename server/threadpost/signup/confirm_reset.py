"""Setting a password with a `reset` or `setup` link."""

from threadpost.accounts.audit import audit
from threadpost.accounts.client import Client
from threadpost.accounts.links import RESET, SETUP, read_link, use_link
from threadpost.accounts.people import lock_account
from threadpost.accounts.schemas import NewSession
from threadpost.accounts.sessions import start_session
from threadpost.accounts.set_password import set_password
from threadpost.accounts.totp import check_code
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction


def confirm_reset(
    tx: Transaction, token: str, password_hash: str, code: str | None, client: Client
) -> NewSession | Problem:
    """A link does not stand in for the second factor, and a wrong code does not use it up."""
    account = lock_account(tx, read_link(tx, token, SETUP, RESET).owner)
    if account.state != "active":
        raise Problem(403, "account_disabled", "This account is disabled. Ask the operator.")
    if refusal := check_code(tx, account.id, code, client):
        return refusal
    use_link(tx, token, SETUP, RESET)
    set_password(tx, account.id, password_hash)
    audit(tx, account.id, "password.reset", client.ip)
    return start_session(tx, account.id, client)
