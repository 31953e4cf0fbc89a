from fastapi import APIRouter, Request

from threadpost.accounts.gate import Caller, CurrentSession
from threadpost.accounts.schemas import Credentials, Limits, Me, NewSession
from threadpost.accounts.sessions import end_session
from threadpost.accounts.sign_in import sign_in
from threadpost.core.api import Db
from threadpost.protocol.envelope import MAX_ATTACHMENTS, MAX_BODY_BYTES, MAX_MEMBERS

router = APIRouter(tags=["Account"])


@router.post("/sessions", status_code=201)
async def create_session(credentials: Credentials, request: Request, db: Db) -> NewSession:
    """Sign in. Too many wrong guesses are answered `429 rate_limited`."""
    return await sign_in(db, credentials, request.client.host if request.client else "")


@router.delete("/sessions/current", status_code=204)
async def delete_current_session(session: CurrentSession, db: Db) -> None:
    """Sign out."""
    await db.write(end_session, session)


@router.get("/me")
async def get_me(caller: Caller, db: Db) -> Me:
    """Who is signed in, and the limits that apply to them."""
    limits = Limits(
        max_attachment_bytes=db.settings.max_attachment_bytes,
        max_attachments=MAX_ATTACHMENTS,
        max_body_bytes=MAX_BODY_BYTES,
        max_members=MAX_MEMBERS,
        send_rate_per_day=db.settings.send_rate_per_day,
    )
    return Me(address=caller.address, name=caller.name, limits=limits)
