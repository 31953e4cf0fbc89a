"""The sessions and API tokens of one account: listing, issuing and revoking them."""

import secrets
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, func, select

from threadpost.accounts.audit import audit
from threadpost.accounts.client import Client
from threadpost.accounts.mandates import revoke_mandates
from threadpost.accounts.people import lock_account
from threadpost.accounts.schemas import ApiToken, IssuedApiToken, ListedSession, NewApiToken
from threadpost.accounts.sessions import Session, end_sessions, hash_token
from threadpost.accounts.set_password import lock_signed_in
from threadpost.accounts.tables import sessions
from threadpost.core.clock import DAY, rfc3339
from threadpost.core.errors import Problem, not_found
from threadpost.core.ids import new_row_id
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.text import storable
from threadpost.core.transaction import Row, Transaction
from threadpost.outbox.tables import jobs

MAX_TOKENS = 100
_PREFIX = "tp_"  # lets a scanner of leaked secrets know one
_IS_TOKEN = sessions.c.scopes.is_not(None)


def list_sessions(
    tx: Transaction, session: Session, limit: int, cursor: str | None
) -> Page[ListedSession]:
    rows, after = _page(tx, session, ~_IS_TOKEN, limit, cursor)
    items = [
        ListedSession(current=row.id == session.id, user_agent=row.name, ip=row.ip, **_facts(row))
        for row in rows
    ]
    return Page(items=items, next_cursor=after)


def list_tokens(
    tx: Transaction, session: Session, limit: int, cursor: str | None
) -> Page[ApiToken]:
    rows, after = _page(tx, session, _IS_TOKEN, limit, cursor)
    items = [ApiToken(name=row.name, scopes=row.scopes.split(), **_facts(row)) for row in rows]
    return Page(items=items, next_cursor=after)


def issue_token(
    tx: Transaction, session: Session, new: NewApiToken, client: Client
) -> IssuedApiToken:
    lock_signed_in(tx, session)
    if tx.scalar(select(func.count()).where(_live(tx, session), _IS_TOKEN)) >= MAX_TOKENS:
        raise Problem(409, "too_many_tokens", f"The limit is {MAX_TOKENS} tokens. Revoke one.")
    token, scopes = _PREFIX + secrets.token_urlsafe(32), sorted(set(new.scopes))
    insert = sessions.insert().values(
        id=new_row_id(),
        token_hash=hash_token(token),
        account_id=session.person.id,
        scopes=" ".join(scopes),
        name=new.name,
        created_at=tx.now,
        expires_at=tx.now + new.expires_in_days * DAY,
    )
    row = tx.execute(insert.returning(sessions)).one()
    audit(tx, session.person.id, "token.created", client.ip)
    return IssuedApiToken(token=token, name=new.name, scopes=scopes, **_facts(row))


def revoke_token(tx: Transaction, account_id: int, token_id: str, client: Client) -> None:
    address = lock_account(tx, account_id).address
    if not end_sessions(tx, account_id, _IS_TOKEN, _has_id(token_id)):
        raise not_found("token")
    revoke_mandates(tx, jobs.c.address == address, giver=int(token_id))
    audit(tx, account_id, "token.revoked", client.ip)


def revoke_session(tx: Transaction, account_id: int, session_id: str, client: Client) -> None:
    if not end_sessions(tx, account_id, ~_IS_TOKEN, _has_id(session_id)):
        raise not_found("session")
    audit(tx, account_id, "session.revoked", client.ip)


def revoke_other_sessions(tx: Transaction, session: Session, client: Client) -> None:
    if end_sessions(tx, session.person.id, ~_IS_TOKEN, sessions.c.id != session.id):
        audit(tx, session.person.id, "session.revoked", client.ip)


def _has_id(typed: str) -> ColumnElement[bool]:
    return sessions.c.id.cast(sessions.c.name.type) == storable(typed)


def _live(tx: Transaction, session: Session) -> ColumnElement[bool]:
    return (sessions.c.account_id == session.person.id) & (sessions.c.expires_at > tx.now)


def _page(
    tx: Transaction, session: Session, which: ColumnElement[bool], limit: int, cursor: str | None
) -> tuple[Sequence[Row], str | None]:
    query = select(sessions).where(_live(tx, session), which).order_by(sessions.c.id.desc())
    if cursor is not None:
        query = query.where(sessions.c.id < read_cursor(cursor, int)[0])
    return cut_page(tx.all(query.limit(limit + 1)), limit, lambda row: (row.id,))


def _facts(row: Row) -> dict[str, Any]:
    times = {"created_at": rfc3339(row.created_at), "expires_at": rfc3339(row.expires_at)}
    return {"id": str(row.id)} | times
