"""Checking a password, with guesses throttled.

A guess is counted as wrong before it is checked, and taken back if it was right. So guessing in
parallel gains nothing, and a wrong guess takes one commit whether or not the account exists.
"""

from typing import NamedTuple

from sqlalchemy import select

from threadpost.accounts.audit import audit, retract
from threadpost.accounts.client import Client
from threadpost.accounts.known_clients import knows_client
from threadpost.accounts.passwords import off_the_loop, password_matches
from threadpost.accounts.people import Person, lock_account, owner_of
from threadpost.accounts.schemas import Credentials, NewSession
from threadpost.accounts.sessions import start_session
from threadpost.accounts.tables import accounts
from threadpost.accounts.totp import check_code
from threadpost.core.clock import DAY, HOUR, MINUTE
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.rates import Limit, refund, spend
from threadpost.core.transaction import Transaction


class _Guess(NamedTuple):
    account_id: int
    password_hash: str | None
    audit_entry: int
    limits: list[Limit]


async def sign_in(db: Database, credentials: Credentials, client: Client) -> NewSession:
    limits = await db.read(_limits, credentials.address, client)
    guess = await _check(db, credentials.address, credentials.password, limits, client)
    if guess is None:
        raise _invalid_credentials()
    return unless_refused(await db.write(_admit, guess, credentials.code, client))


async def confirm_password(db: Database, person: Person, password: str, client: Client) -> None:
    """Before a change that someone at an unattended screen must not make."""
    limits = [Limit(f"password {person.id}", 10, 15 * MINUTE, "wrong passwords")]
    guess = await _check(db, person.address, password, limits, client)
    if guess is None:
        raise Problem(403, "wrong_password", "The password is wrong.", field="password")
    await db.write(_take_back, guess)


def unless_refused(answer: NewSession | Problem) -> NewSession:
    if isinstance(answer, Problem):
        raise answer
    return answer


def _limits(tx: Transaction, address: str, client: Client) -> list[Limit]:
    """A client that the account knows shares no limit with any other, so none can lock it out."""
    pair, what = f"{address} {client.network}", "failed sign-ins"
    own = [
        Limit(f"sign-in {pair}", 10, 15 * MINUTE, what),
        Limit(f"sign-in from {client.network}", 100, 15 * MINUTE, what),
    ]
    if knows_client(tx, owner_of(address), client):
        return own
    return [
        *own,
        Limit(f"new sign-in {pair}", 20, DAY, what),
        Limit(f"new sign-in {address}", 100, HOUR, what),
    ]


async def _check(
    db: Database, address: str, password: str, limits: list[Limit], client: Client
) -> _Guess | None:
    guess = await db.write(_count_guess, address, limits, client)
    matches = await off_the_loop(password_matches, guess.password_hash if guess else None, password)
    return guess if matches else None


def _count_guess(
    tx: Transaction, address: str, limits: list[Limit], client: Client
) -> _Guess | None:
    spend(tx, limits)
    is_named = (accounts.c.id == owner_of(address)) & (accounts.c.state == "active")
    row = tx.first(select(accounts.c.id, accounts.c.password_hash).where(is_named))
    if row is None:
        return None
    return _Guess(row.id, row.password_hash, audit(tx, row.id, "sign_in.failed", client.ip), limits)


def _take_back(tx: Transaction, guess: _Guess) -> None:
    refund(tx, guess.limits)
    retract(tx, guess.account_id, guess.audit_entry)


def _admit(
    tx: Transaction, guess: _Guess, code: str | None, client: Client
) -> NewSession | Problem:
    _take_back(tx, guess)
    account = lock_account(tx, guess.account_id)
    if (account.state, account.password_hash) != ("active", guess.password_hash):
        return _invalid_credentials()  # it changed while the password was being checked
    if refusal := check_code(tx, account.id, code, client):
        return refusal
    audit(tx, account.id, "session.started", client.ip)
    return start_session(tx, account.id, client)


def _invalid_credentials() -> Problem:
    return Problem(401, "invalid_credentials", "The address or the password is wrong.")
