from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse

from threadpost.accounts.client import From
from threadpost.accounts.gate import SignedIn
from threadpost.accounts.passwords import hash_password, off_the_loop
from threadpost.accounts.schemas import NewSession
from threadpost.core.api import Db
from threadpost.core.errors import Problem
from threadpost.files.download import BYTES, Blobs
from threadpost.registrar.claim import claim_with_password, name_account
from threadpost.registrar.claimant import check_can_claim, claim_mail
from threadpost.registrar.download import waiting_mail
from threadpost.registrar.invitations import inspect_invitation, invite_again
from threadpost.registrar.opt_out import opt_out
from threadpost.registrar.schemas import (
    AccountClaim,
    Invitation,
    InvitationRequest,
    NewClaim,
    PasswordClaim,
    RegistrarLink,
)

router = APIRouter(tags=["Invitations and claims"])


async def require_registrar(db: Db) -> None:
    if not db.settings.registrar:
        raise Problem(404, "not_found", f"{db.settings.domain} is not a Registrar.")


_ON_A_REGISTRAR = [Depends(require_registrar)]


@router.post("/invitations", status_code=202, response_class=Response, dependencies=_ON_A_REGISTRAR)
async def request_invitation(asked: InvitationRequest, client: From, db: Db) -> None:
    """Email a new invitation, if mail is waiting for that address. The answer does not say."""
    await db.write(invite_again, asked.real_email, client)


@router.post("/invitations/inspect", dependencies=_ON_A_REGISTRAR)
async def get_invitation(link: RegistrarLink, db: Db) -> Invitation:
    """What an invitation is for. This does not use it up."""
    return await db.read(inspect_invitation, link.token)


@router.post("/claims/password", status_code=201, dependencies=_ON_A_REGISTRAR)
async def claim_here(claim: PasswordClaim, client: From, db: Db) -> NewSession:
    """Make the waiting mailbox an account, and sign in to it."""
    await db.read(inspect_invitation, claim.token)  # before the cost of hashing
    password_hash = await off_the_loop(hash_password, claim.password)
    return await db.write(claim_with_password, claim.token, password_hash, claim.name, client)


@router.post(
    "/claims/account", status_code=202, response_class=Response, dependencies=_ON_A_REGISTRAR
)
async def claim_elsewhere(claim: AccountClaim, request: Request, db: Db) -> None:
    """Name the account that is to get the mail. A second link is emailed, for `POST /claims`."""
    await db.read(inspect_invitation, claim.token)  # before any other Domain is asked
    await check_can_claim(db, request.app.state.directory, claim.address)
    await db.write(name_account, claim.token, claim.address)


@router.post("/claims", status_code=202, response_class=Response)
async def create_claim(new: NewClaim, session: SignedIn, request: Request, db: Db) -> None:
    """Bring the mail that waits at a Registrar to this account, with the second link."""
    await claim_mail(db, request.app.state.directory, session.person, new)


@router.post(
    "/claims/download",
    response_class=Response,
    responses={200: BYTES},
    dependencies=_ON_A_REGISTRAR,
)
async def download_waiting_mail(link: RegistrarLink, db: Db, store: Blobs) -> Response:
    """The mail that waited in a mailbox which has moved, as mbox. The link lasts 90 days."""
    return StreamingResponse(
        await waiting_mail(db, store, link.token), media_type="application/mbox"
    )


@router.post("/opt-outs", status_code=204, dependencies=_ON_A_REGISTRAR)
async def create_opt_out(link: RegistrarLink, db: Db) -> None:
    """Get no more invitations, and have the waiting mail erased."""
    await db.write(opt_out, link.token)
