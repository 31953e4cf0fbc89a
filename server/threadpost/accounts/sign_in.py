"""Signing in, with guesses throttled."""

from sqlalchemy import select

from threadpost.accounts.passwords import off_the_loop, password_matches
from threadpost.accounts.schemas import Credentials, NewSession
from threadpost.accounts.sessions import start_session
from threadpost.accounts.tables import accounts, addresses
from threadpost.core.clock import HOUR, MINUTE
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.rates import Limit, refund, spend
from threadpost.core.transaction import Row, Transaction


async def sign_in(db: Database, credentials: Credentials, client: str) -> NewSession:
    """A guess is counted before it is checked, so that guessing in parallel gains nothing."""
    limits = _limits(credentials.address, client)
    account = await db.write(_count_guess, credentials.address, limits)
    password_hash = account.password_hash if account else None
    matches = await off_the_loop(password_matches, password_hash, credentials.password)
    if account is None or not matches:
        raise Problem(401, "invalid_credentials", "The address or the password is wrong.")
    return await db.write(_admit, account.id, limits)


def _limits(address: str, client: str) -> list[Limit]:
    """The tightest is per pair, so that one stranger cannot lock a person out."""
    return [
        Limit(f"sign-in {address} {client}", 10, 15 * MINUTE, "failed sign-ins"),
        Limit(f"sign-in {address}", 100, HOUR, "failed sign-ins"),
        Limit(f"sign-in {client}", 100, 15 * MINUTE, "failed sign-ins"),
    ]


def _count_guess(tx: Transaction, address: str, limits: list[Limit]) -> Row | None:
    spend(tx, limits)
    return tx.first(
        select(accounts.c.id, accounts.c.password_hash)
        .join_from(addresses, accounts)
        .where(addresses.c.address == address, accounts.c.state == "active")
    )


def _admit(tx: Transaction, account_id: int, limits: list[Limit]) -> NewSession:
    refund(tx, limits)
    return start_session(tx, account_id)
