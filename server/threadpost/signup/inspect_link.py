"""Looking at a link, so that its page can say whom it is for before anything is done."""

from sqlalchemy import select

from threadpost.accounts.links import RESET, SETUP, read_link
from threadpost.accounts.schemas import LinkInfo
from threadpost.accounts.tables import accounts
from threadpost.accounts.totp import show_totp
from threadpost.core.transaction import Transaction


def inspect_link(tx: Transaction, token: str) -> LinkInfo:
    link = read_link(tx, token)
    address = tx.scalar(select(accounts.c.address).where(accounts.c.id == link.account_id))
    needs_code = link.purpose in (SETUP, RESET) and show_totp(tx, link.owner).enabled
    return LinkInfo(purpose=link.purpose, address=address, needs_code=needs_code)
