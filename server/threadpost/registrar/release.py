"""Ending a binding once its account is deleted, or no longer has that real address (8.5).

Each use renews a binding. Left alone it would send a person's mail, for as long as anyone wrote,
to an address that bounces, or that has since become someone else's alias.
"""

from sqlalchemy import select

from threadpost.accounts.people import Person
from threadpost.accounts.tables import accounts
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, enqueue
from threadpost.outbox.outcomes import DONE, Outcome
from threadpost.peers.directory import Directory
from threadpost.protocol.registrar import RELEASE_PATH
from threadpost.registrar.calls import call
from threadpost.registrar.tables import bindings, own_claims

RELEASE_BINDING = "release_binding"

_LAPSED = (
    select(own_claims, accounts.c.address)
    .join_from(own_claims, accounts)
    .where(accounts.c.real_email_hash.is_distinct_from(own_claims.c.hash))
    .with_for_update(of=own_claims)
)


def remember_claim(tx: Transaction, person: Person, registrar: str, email_hash: str) -> None:
    tx.put(own_claims, [{"account_id": person.id, "registrar": registrar, "hash": email_hash}])


def release_bindings(tx: Transaction) -> None:
    """A chore of the claimant's Domain."""
    for account_id, registrar, email_hash, address in tx.all(_LAPSED):
        claim = {"account_id": account_id, "registrar": registrar, "hash": email_hash}
        tx.execute(own_claims.delete().filter_by(**claim))
        if registrar == tx.settings.domain:
            hear_release(tx, email_hash, address)
        else:
            news = {"hash": email_hash, "canonical": address}
            enqueue(tx, [Job(RELEASE_BINDING, registrar, news, registrar, address)])


async def tell_registrar(directory: Directory, job: Job) -> Outcome:
    outcome = await call(directory, job.lane, RELEASE_PATH, job.payload)
    return DONE if outcome.status == 404 else outcome  # it is no Registrar now, or lacks this


def hear_release(tx: Transaction, email_hash: str, address: str) -> None:
    tx.execute(bindings.delete().filter_by(hash=email_hash, forward_canonical=address))
