"""Opening an account that was waiting for its owner."""

from sqlalchemy import select

from threadpost.accounts.audit import audit
from threadpost.accounts.client import Client
from threadpost.accounts.real_email import set_real_email
from threadpost.accounts.schemas import NewSession
from threadpost.accounts.sessions import start_session
from threadpost.accounts.tables import accounts
from threadpost.core.errors import not_found
from threadpost.core.transaction import Transaction


def activate(
    tx: Transaction, account_id: int, password_hash: str, client: Client, name: str | None = None
) -> NewSession:
    """For someone who has used a link that was sent to the account's real address."""
    unopened = (accounts.c.id == account_id) & accounts.c.state.in_(("waiting", "unconfirmed"))
    row = tx.first(select(accounts).where(unopened).with_for_update())
    if row is None:
        raise not_found("account waiting to be opened")
    if row.real_email is not None:
        set_real_email(tx, account_id, row.real_email)
    opened = {"state": "active", "password_hash": password_hash, "name": name or row.name}
    tx.execute(accounts.update().where(unopened).values(opened))
    audit(tx, account_id, "account.opened", client.ip)
    return start_session(tx, account_id, client)
