from fastapi import APIRouter

from threadpost.accounts import security_routes
from threadpost.accounts.client import From
from threadpost.accounts.gate import Caller, SignedIn
from threadpost.accounts.profile import rename, show_me
from threadpost.accounts.schemas import Credentials, Me, MePatch, NewSession
from threadpost.accounts.sessions import end_session
from threadpost.accounts.sign_in import sign_in
from threadpost.core.api import Db

router = APIRouter(tags=["Account"])


@router.post("/sessions", status_code=201)
async def create_session(credentials: Credentials, client: From, db: Db) -> NewSession:
    """Sign in.

    The refusals are `401 invalid_credentials`, `401 code_required`, `401 invalid_code` and,
    after too many wrong guesses, `429 rate_limited`.
    """
    return await sign_in(db, credentials, client)


@router.delete("/sessions/current", status_code=204)
async def delete_current_session(session: SignedIn, db: Db) -> None:
    """Sign out."""
    await db.write(end_session, session)


@router.get("/me")
async def get_me(caller: Caller, db: Db) -> Me:
    """Who is signed in, and the limits that apply to them."""
    return await db.read(show_me, caller)


@router.patch("/me")
async def update_me(patch: MePatch, caller: Caller, db: Db) -> Me:
    """Change the name that goes out with new messages."""
    return await db.write(rename, caller, patch.name)


router.include_router(security_routes.router)  # last, or `current` would be taken for an id
