from fastapi import APIRouter, Response

from threadpost.accounts.client import From
from threadpost.accounts.gate import SignedIn
from threadpost.accounts.links import read_link
from threadpost.accounts.passwords import hash_password, off_the_loop
from threadpost.accounts.schemas import LinkInfo, LinkProof, NewSession, PasswordProof
from threadpost.accounts.sign_in import confirm_password, unless_refused
from threadpost.core.api import Db
from threadpost.core.database import Database
from threadpost.signup import change_real_email, notify, sign_up
from threadpost.signup.confirm_reset import confirm_reset
from threadpost.signup.inspect_link import inspect_link
from threadpost.signup.request_reset import request_reset
from threadpost.signup.schemas import (
    DomainInfo,
    FirstPassword,
    NewRealEmail,
    NewSignup,
    RealEmail,
    RealEmailPatch,
    RealEmailProof,
    Reset,
    ResetRequest,
)

router = APIRouter(tags=["Sign-up and real address"])


async def _hash_for_link(db: Database, chosen: FirstPassword) -> str:
    """The link is checked first, so that strangers cannot keep the hashers busy."""
    await db.read(read_link, chosen.token)
    return await off_the_loop(hash_password, chosen.password)


@router.get("/domain")
async def get_domain(db: Db) -> DomainInfo:
    """What a sign-in page can offer. It needs no token."""
    has_email = db.settings.mail_url is not None
    is_open = has_email and db.settings.signup == "open"
    return DomainInfo(domain=db.settings.domain, signup=is_open, password_reset=has_email)


@router.post("/links/inspect")
async def get_link(proof: LinkProof, db: Db) -> LinkInfo:
    """What a one-time link is for. This changes nothing.

    Every route that takes a link's token refuses a bad one with `404 link_unknown`,
    `410 link_used`, `410 link_expired` or `410 link_replaced`.
    """
    return await db.read(inspect_link, proof.token)


@router.post("/signups", status_code=202, response_class=Response)
async def create_signup(new: NewSignup, client: From, db: Db) -> None:
    """Ask for an account. If either address is taken, only the email says so."""
    await db.write(sign_up.sign_up, new, client)


@router.post("/signups/confirm", status_code=201)
async def confirm_signup(chosen: FirstPassword, client: From, db: Db) -> NewSession:
    """Use a `signup` link: choose a password, and sign in."""
    password_hash = await _hash_for_link(db, chosen)
    return await db.write(sign_up.confirm_signup, chosen.token, password_hash, client)


@router.post("/password-resets", status_code=202, response_class=Response)
async def create_password_reset(asked: ResetRequest, client: From, db: Db) -> None:
    """Email a link to the account's real address. The answer is the same if there is none."""
    await db.write(request_reset, asked.address, client)


@router.post("/password-resets/confirm", status_code=201)
async def confirm_password_reset(reset: Reset, client: From, db: Db) -> NewSession:
    """Use a `reset` or `setup` link: set the password, end every session and token, and sign in."""
    password_hash = await _hash_for_link(db, reset)
    answer = await db.write(confirm_reset, reset.token, password_hash, reset.code, client)
    return unless_refused(answer)


@router.get("/me/real-email")
async def get_real_email(session: SignedIn, db: Db) -> RealEmail:
    """The ordinary address that gets notifications and reset links."""
    return await db.read(change_real_email.show_real_email, session.person.id)


@router.put("/me/real-email", status_code=202, response_class=Response)
async def put_real_email(new: NewRealEmail, session: SignedIn, client: From, db: Db) -> None:
    """Email a link to a new real address. The old one holds until that is used."""
    await confirm_password(db, session.person, new.password, client)
    await db.write(change_real_email.propose_real_email, session, new.real_email)


@router.patch("/me/real-email")
async def update_real_email(patch: RealEmailPatch, session: SignedIn, db: Db) -> RealEmail:
    """Turn notifications of new mail on or off."""
    await db.write(notify.set_notifications, session.person.id, patch.notifications)
    return await db.read(change_real_email.show_real_email, session.person.id)


@router.post("/me/real-email/remove", status_code=204)
async def remove_real_email(proof: PasswordProof, session: SignedIn, client: From, db: Db) -> None:
    """Do without a real address. Only the operator can then reset the password."""
    await confirm_password(db, session.person, proof.password, client)
    await db.write(change_real_email.remove_real_email, session.person.id, client)


@router.post("/real-email/confirm", status_code=204)
async def confirm_real_email(proof: RealEmailProof, client: From, db: Db) -> None:
    """Use a `real-email` link. Else `403 wrong_password` or `409 real_email_taken`."""
    proposer = await db.read(change_real_email.find_proposer, proof.token)
    await confirm_password(db, proposer, proof.password, client)
    await db.write(change_real_email.confirm_real_email, proof.token, client)


@router.post("/notifications/unsubscribe", status_code=204)
async def unsubscribe(proof: LinkProof, db: Db) -> None:
    """Use an `unsubscribe` link: turn notifications off without signing in."""
    await db.write(notify.unsubscribe, proof.token)
