"""The part of the claimant's own Domain: vouching for them to the Registrar (8.5)."""

import uuid

from threadpost.accounts.people import Person
from threadpost.accounts.real_email import real_email_of
from threadpost.core.addresses import domain_of, is_daemon
from threadpost.core.clock import HOUR
from threadpost.core.database import Database
from threadpost.core.errors import Problem, invalid
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Transaction
from threadpost.outbox.outcomes import Verdict
from threadpost.peers.client import Unreachable
from threadpost.peers.directory import Directory, NotAllowed, NotFederated
from threadpost.protocol.descriptor import MAIL_VERSION
from threadpost.protocol.registrar import CLAIM_PATH, Claim, hash_of
from threadpost.registrar.calls import call
from threadpost.registrar.claim import judge_claim
from threadpost.registrar.release import remember_claim
from threadpost.registrar.schemas import NewClaim


async def claim_mail(db: Database, directory: Directory, person: Person, new: NewClaim) -> None:
    claim = await db.write(_vouch, person, new.token)
    if new.registrar == db.settings.domain:
        accepted = await db.write(judge_claim, new.registrar, claim)
    else:
        accepted = await _ask(directory, new.registrar, claim)
    if not accepted:
        detail = (
            f"{new.registrar} did not accept this link. It works once, for an hour, and only for "
            f"the account that its email names, with the real address that it was sent to. "
            f"You are {person.address}, with the real address {claim.real_email}."
        )
        raise Problem(422, "invalid_token", detail, field="token")
    await db.write(remember_claim, person, new.registrar, hash_of(claim.real_email))


def _vouch(tx: Transaction, person: Person, token: str) -> Claim:
    """The same claim gets the same id, so that trying again after a lost answer is a repeat."""
    real_email = real_email_of(tx, person.id)
    if real_email is None:
        detail = "Confirm your real address in the settings first, then open this link again."
        raise Problem(409, "real_email_unconfirmed", detail)
    spend(tx, [Limit(f"claim {person.id}", 20, HOUR, "claims in an hour")])
    claim_id = uuid.uuid5(uuid.NAMESPACE_URL, f"{token} {person.address} {real_email}")
    fields = {"token": token, "real_email": real_email, "canonical": person.address}
    return Claim(version=MAIL_VERSION, claim_id=str(claim_id), **fields)


async def _ask(directory: Directory, registrar: str, claim: Claim) -> bool:
    outcome = await call(directory, registrar, CLAIM_PATH, claim.model_dump())
    if outcome.verdict is Verdict.DONE or outcome.error == "invalid_token":
        return outcome.verdict is Verdict.DONE
    if outcome.is_final:
        raise invalid("registrar", f"{registrar} takes no claims from here ({outcome.error})")
    detail = f"{registrar} cannot be reached just now. Try again in a moment."
    raise Problem(503, "registrar_unreachable", detail)


async def check_can_claim(db: Database, directory: Directory, address: str) -> None:
    """Before an invitation is used up on an address that could never finish the claim."""
    home = domain_of(address)
    if is_daemon(address):
        raise invalid("address", f"nobody is at {address}")
    try:
        if home != db.settings.domain:
            await directory.describe(home)
    except (NotFederated, NotAllowed):
        detail = f"{home} runs no Domain that we exchange mail with. Check how it is spelt."
        raise Problem(422, "not_federated", detail, field="address") from None
    except Unreachable:
        detail = f"{home} does not answer. Check how it is spelt, or try again later."
        raise Problem(422, "unreachable", detail, field="address") from None
