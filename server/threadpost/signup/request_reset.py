"""Asking for a link that sets a new password. The answer is always the same."""

from sqlalchemy import select

from threadpost.accounts.client import Client
from threadpost.accounts.emails import require_email, send_email
from threadpost.accounts.known_clients import knows_client
from threadpost.accounts.links import RESET, new_link
from threadpost.accounts.people import owner_of
from threadpost.accounts.tables import accounts
from threadpost.core.clock import HOUR
from threadpost.core.transaction import Transaction
from threadpost.signup.quotas import count_request, take_quietly


def request_reset(tx: Transaction, address: str, client: Client) -> None:
    """Earlier links stay good, or a stranger could spoil each one by asking for the next."""
    require_email(tx)
    count_request(tx, client)
    named = (accounts.c.id == owner_of(address)) | (accounts.c.real_email == address)
    row = tx.first(
        select(accounts).where(named, accounts.c.state == "active").with_for_update(key_share=True)
    )
    if row is None or row.real_email is None:
        return
    # Counted apart, or strangers could use up the day's emails while the owner is asleep.
    quota = f"own {RESET}" if knows_client(tx, row.id, client) else RESET
    if take_quietly(tx, quota, row.real_email):
        link = new_link(tx, RESET, HOUR, row.id)
        send_email(tx, row.real_email, "reset", address=row.address, link=link)
