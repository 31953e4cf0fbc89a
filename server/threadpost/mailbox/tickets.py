"""Tickets: a URL that may read one thing for a short while, where a browser can send no header."""

import re
import secrets
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import APIKeyQuery, HTTPBearer
from sqlalchemy import select

from threadpost.accounts.gate import READING, unauthorized
from threadpost.accounts.sessions import Session, find_session, hash_token
from threadpost.core.api import API_PREFIX, Db
from threadpost.core.clock import MINUTE, rfc3339
from threadpost.core.errors import invalid, not_found
from threadpost.core.transaction import Transaction
from threadpost.mailbox.schemas import Ticket
from threadpost.mailbox.tables import tickets
from threadpost.threads.gate import find_own_files

LIFETIME = 5 * MINUTE

_PATH = re.compile(r"/events|/attachments/([\w-]+)", re.ASCII)


def issue_ticket(tx: Transaction, session: Session, path: str) -> Ticket:
    match = _PATH.fullmatch(path.removeprefix(API_PREFIX))
    if match is None:
        raise invalid("path", "is neither /events nor /attachments/{id}")
    if match[1] and not find_own_files(tx, session.person, [match[1]]):
        raise not_found("attachment")
    ticket, path, expires_at = secrets.token_urlsafe(32), API_PREFIX + match[0], tx.now + LIFETIME
    hashes = {"ticket_hash": hash_token(ticket), "token_hash": session.token_hash}
    tx.insert(tickets, [hashes | {"path": path, "expires_at": expires_at}])
    return Ticket(url=f"{path}?ticket={ticket}", expires_at=rfc3339(expires_at))


def redeem_ticket(tx: Transaction, ticket: str, path: str) -> Session | None:
    """It may be used again until it expires: a browser reconnects, and asks for ranges."""
    query = select(tickets.c.token_hash).where(
        tickets.c.ticket_hash == hash_token(ticket),
        tickets.c.path == path,
        tickets.c.expires_at > tx.now,
    )
    token_hash = tx.scalar(query)
    return find_session(tx, token_hash) if token_hash else None


async def _admit(
    request: Request,
    db: Db,
    ticket: Annotated[
        str | None, Depends(APIKeyQuery(name="ticket", scheme_name="ticket", auto_error=False))
    ],
    _token: Annotated[object, Depends(HTTPBearer(scheme_name="token", auto_error=False))],
) -> Session:
    """`_token` only tells the OpenAPI document that a token will do as well."""
    if ticket is None:
        return await READING.admit(request)
    if session := await db.read(redeem_ticket, ticket, request.url.path):
        return session
    raise unauthorized()


SessionOrTicket = Annotated[Session, Depends(_admit)]
