"""The Registrar's part in the two kinds of claim (8.5)."""

from collections.abc import Sequence

from sqlalchemy import select

from threadpost.accounts.activate import activate
from threadpost.accounts.client import Client
from threadpost.accounts.emails import send_email
from threadpost.accounts.links import new_link, read_link, use_link
from threadpost.accounts.real_email import find_by_real_email
from threadpost.accounts.schemas import NewSession
from threadpost.core.addresses import domain_of
from threadpost.core.clock import DAY, HOUR
from threadpost.core.errors import Problem
from threadpost.core.rates import Limit, Meter
from threadpost.core.transaction import Transaction
from threadpost.outbox.outcomes import Report
from threadpost.protocol.descriptor import host_of
from threadpost.protocol.registrar import Binding, Canonical, Claim, hash_of
from threadpost.registrar.announce import announce
from threadpost.registrar.bindings import bind
from threadpost.registrar.invitations import use_invitation
from threadpost.registrar.mailboxes import find_waiting
from threadpost.registrar.move import end_wait, move_unclaimed
from threadpost.registrar.purposes import CLAIM
from threadpost.registrar.tables import claims

_CLAIMS_IN_A_DAY = 1000


def claim_with_password(
    tx: Transaction, token: str, password_hash: str, name: str, client: Client
) -> NewSession:
    """Opening the account confirms its real address, and `follow_real_emails` tells the peers."""
    mailbox = use_invitation(tx, token)
    end_wait(tx, mailbox, "opened")
    return activate(tx, mailbox.account_id, password_hash, client, name)


def name_account(tx: Transaction, token: str, address: str) -> None:
    """The second link goes to the real address, so an invitation alone can move no mail."""
    mailbox, own, home = use_invitation(tx, token), tx.settings.domain, domain_of(address)
    site = tx.settings.base_url if home == own else f"https://{host_of(home)}"
    about = {"real_email": mailbox.real_email, "canonical": address}
    url = f"{site}/#/{CLAIM}/{own}/"
    link = new_link(tx, CLAIM, HOUR, mailbox.account_id, about=about, url=url)
    send_email(tx, mailbox.real_email, "claim", address=address, link=link)


def judge_claim(tx: Transaction, sender: str, claim: Claim) -> bool:
    """Whether it is accepted. A refusal is not raised, since it too must be remembered."""
    limits = [Limit(f"claims {sender}", _CLAIMS_IN_A_DAY, DAY, "claims in a day")]
    meter = Meter(tx, limits)
    this = {"sender": sender, "claim_id": claim.claim_id}
    if first := tx.first(select(claims).filter_by(**this)):
        return bool(first.accepted)
    meter.check(limits)
    meter.count(limits)
    meter.save()
    accepted = _bind(tx, claim)
    tx.insert(claims, [this | {"accepted": accepted, "at": tx.now}])
    return accepted


def _bind(tx: Transaction, claim: Claim) -> bool:
    mailbox = find_waiting(tx, hash_of(claim.real_email))
    try:
        about = read_link(tx, claim.token, CLAIM).about
    except Problem:
        return False
    if mailbox is None or about != {"real_email": claim.real_email, "canonical": claim.canonical}:
        return False
    use_link(tx, claim.token, CLAIM)
    binding = Binding(canonical=mailbox.address, forward_canonical=claim.canonical)
    bind(tx, mailbox.hash, tx.settings.domain, binding)
    _gather_at(tx, claim.real_email, claim.canonical)
    return True


def follow_real_emails(tx: Transaction, reports: Sequence[Report]) -> None:
    """Confirming a real address on a Registrar proves what a claim does."""
    for real_email in sorted({job.payload["real_email"] for job, _ in reports}):
        if owner := find_by_real_email(tx, real_email):
            _gather_at(tx, real_email, owner.address)


def _gather_at(tx: Transaction, real_email: str, address: str) -> None:
    where = Canonical(canonical=address)
    move_unclaimed(tx, hash_of(real_email), where)
    announce(tx, real_email, where, tx.settings.registrar_peers)
