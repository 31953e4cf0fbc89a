"""A wrong password here is `403 wrong_password`, since a 401 would say that the session is over."""

import asyncio

from fastapi import APIRouter

from threadpost.accounts import access, totp
from threadpost.accounts.audit import list_audit
from threadpost.accounts.client import From
from threadpost.accounts.gate import SignedIn
from threadpost.accounts.passwords import hash_password, off_the_loop
from threadpost.accounts.schemas import (
    ApiToken,
    AuditEvent,
    IssuedApiToken,
    ListedSession,
    NewApiToken,
    PasswordChange,
    PasswordProof,
    RecoveryCodes,
    Totp,
    TotpProof,
    TotpSecret,
)
from threadpost.accounts.set_password import change_password
from threadpost.accounts.sign_in import confirm_password
from threadpost.core.api import Db
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit

router = APIRouter()


@router.put("/me/password", status_code=204)
async def put_password(change: PasswordChange, session: SignedIn, client: From, db: Db) -> None:
    """Change the password. This ends every other session, and every API token."""
    await confirm_password(db, session.person, change.password, client)
    password_hash = await off_the_loop(hash_password, change.new_password)
    await db.write(change_password, session, password_hash, client)


@router.get("/me/totp")
async def get_totp(session: SignedIn, db: Db) -> Totp:
    """Whether signing in takes a second factor."""
    return await db.read(totp.show_totp, session.person.id)


@router.post("/me/totp", status_code=201)
async def begin_totp(proof: PasswordProof, session: SignedIn, client: From, db: Db) -> TotpSecret:
    """Get a secret for an authenticator app. Nothing changes until a code confirms it."""
    await confirm_password(db, session.person, proof.password, client)
    secret = await db.write(totp.begin_totp, session.person)
    return await asyncio.to_thread(totp.present_secret, secret, session.person.address)


@router.post("/me/totp/confirm")
async def confirm_totp(proof: TotpProof, session: SignedIn, client: From, db: Db) -> RecoveryCodes:
    """Turn the second factor on, and end the other sessions. Else `403 invalid_code`."""
    return await db.write(totp.confirm_totp, session, proof.code, client)


@router.post("/me/totp/recovery-codes")
async def replace_recovery_codes(
    proof: PasswordProof, session: SignedIn, client: From, db: Db
) -> RecoveryCodes:
    """Get new recovery codes. The old ones stop working."""
    await confirm_password(db, session.person, proof.password, client)
    return await db.write(totp.replace_recovery_codes, session.person.id, client)


@router.post("/me/totp/disable", status_code=204)
async def disable_totp(proof: PasswordProof, session: SignedIn, client: From, db: Db) -> None:
    """Turn the second factor off."""
    await confirm_password(db, session.person, proof.password, client)
    await db.write(totp.disable_totp, session.person.id, client)


@router.get("/sessions")
async def list_sessions(
    session: SignedIn, db: Db, limit: PageLimit = DEFAULT_LIMIT, cursor: PageCursor = None
) -> Page[ListedSession]:
    """Where the account is signed in, newest first."""
    return await db.read(access.list_sessions, session, limit, cursor)


@router.delete("/sessions", status_code=204)
async def delete_other_sessions(session: SignedIn, client: From, db: Db) -> None:
    """Sign out everywhere else. API tokens stay."""
    await db.write(access.revoke_other_sessions, session, client)


@router.delete("/sessions/{session_id}", status_code=204)
async def delete_session(session_id: str, session: SignedIn, client: From, db: Db) -> None:
    """End one session."""
    await db.write(access.revoke_session, session.person.id, session_id, client)


@router.get("/tokens")
async def list_tokens(
    session: SignedIn, db: Db, limit: PageLimit = DEFAULT_LIMIT, cursor: PageCursor = None
) -> Page[ApiToken]:
    """The API tokens that still work, newest first."""
    return await db.read(access.list_tokens, session, limit, cursor)


@router.post("/tokens", status_code=201)
async def create_token(new: NewApiToken, session: SignedIn, client: From, db: Db) -> IssuedApiToken:
    """Make a token for a program. Beyond its scopes it gets `403 insufficient_scope`."""
    await confirm_password(db, session.person, new.password, client)
    return await db.write(access.issue_token, session, new, client)


@router.delete("/tokens/{token_id}", status_code=204)
async def delete_token(token_id: str, session: SignedIn, client: From, db: Db) -> None:
    """Revoke an API token."""
    await db.write(access.revoke_token, session.person.id, token_id, client)


@router.get("/audit")
async def list_audit_events(
    session: SignedIn, db: Db, limit: PageLimit = DEFAULT_LIMIT, cursor: PageCursor = None
) -> Page[AuditEvent]:
    """A year of sign-ins and changes to the account's security, newest first."""
    return await db.read(list_audit, session.person.id, limit, cursor)
