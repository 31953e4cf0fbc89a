"""Sessions. Only a token's hash is stored, so a copy of the database signs nobody in."""

import hashlib
import secrets
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, select

from threadpost.accounts.client import OPERATOR, Client
from threadpost.accounts.known_clients import remember_client
from threadpost.accounts.people import PERSON, Person
from threadpost.accounts.schemas import NewSession
from threadpost.accounts.tables import accounts, sessions
from threadpost.core.clock import DAY, rfc3339
from threadpost.core.ids import new_row_id
from threadpost.core.prepared import Prepared
from threadpost.core.remembered import FORGET
from threadpost.core.transaction import Transaction

LIFETIME = 30 * DAY

_FIND = Prepared(
    select(sessions.c.id.label("session_id"), sessions.c.scopes, *PERSON)
    .join_from(sessions, accounts)
    .where(
        sessions.c.token_hash == bindparam("token_hash"),
        sessions.c.expires_at > bindparam("now"),
        accounts.c.state == "active",
    )
)


class Session(NamedTuple):
    id: int
    person: Person
    token_hash: bytes
    scopes: list[str] | None
    """Those of an API token. None for someone who signed in."""


def hash_token(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()


def account_topic(account_id: int) -> str:
    """Woken when the account's mail changes, or one of its sessions ends."""
    return f"account:{account_id}"


def start_session(tx: Transaction, account_id: int, client: Client = OPERATOR) -> NewSession:
    token, expires_at = secrets.token_urlsafe(32), tx.now + LIFETIME
    row = {"id": new_row_id(), "token_hash": hash_token(token), "account_id": account_id}
    row |= {"name": client.user_agent, "ip": client.ip}
    tx.insert(sessions, [row | {"created_at": tx.now, "expires_at": expires_at}])
    remember_client(tx, account_id, client)
    return NewSession(token=token, expires_at=rfc3339(expires_at))


def find_session(tx: Transaction, token_hash: bytes) -> Session | None:
    row = tx.first(_FIND, token_hash=token_hash, now=tx.now)
    if row is None:
        return None
    session_id, scopes, *person = row
    return Session(session_id, Person(*person), token_hash, scopes and scopes.split())


def end_session(tx: Transaction, session: Session) -> None:
    end_sessions(tx, session.person.id, sessions.c.id == session.id)


def end_sessions(tx: Transaction, account_id: int, *which: ColumnElement[bool]) -> int:
    """All of them by default, API tokens too. Their event streams end with them."""
    tx.wake(account_topic(account_id))
    tx.wake(FORGET)
    return tx.execute(sessions.delete().where(sessions.c.account_id == account_id, *which)).rowcount
