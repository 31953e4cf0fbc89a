"""Standing in for the peers, of which none runs."""

from threadpost.core.transaction import Transaction
from threadpost.outbox import results
from threadpost.outbox.jobs import SELECT_JOBS, Job
from threadpost.outbox.outcomes import DONE, Report
from threadpost.outbox.tables import jobs
from threadpost.peers.pins import Peer, pin
from threadpost.protocol.descriptor import VERSIONS, Descriptor
from threadpost.threads.conversation import MAIL
from threadpost.threads.pack import pack_mail
from threadpost.threads.settle import settle

_KEY = "ed25519:" + "A" * 43 + "="


def pin_peer(tx: Transaction, domain: str) -> Peer:
    return pin(tx, Descriptor(domain=domain, public_key=_KEY, versions=list(VERSIONS)))


def deliver(tx: Transaction) -> None:
    """As if every peer had answered 202."""
    waiting = tx.all(SELECT_JOBS.where(jobs.c.finished_at.is_(None)))
    reports = [Report(Job(*row), DONE) for row in waiting]
    mail = [report for report in reports if report.job.kind == MAIL]
    pack_mail(tx, [report.job for report in mail])
    results.record_attempts(tx, reports)
    results.finish(tx, reports)
    settle(tx, mail)
