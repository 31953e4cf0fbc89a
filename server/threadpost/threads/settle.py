"""What follows from a peer's answer: the delivery's state, refusals and bounces (6.5)."""

from collections.abc import Callable, Sequence
from typing import Any

from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.protocol.roster import Change
from threadpost.threads.bounce import Failure, bounce
from threadpost.threads.conversation import Conversation
from threadpost.threads.deliveries import Delivery, find_deliveries
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.write import write

TellAuthor = Callable[[Ledger, Conversation, Failure], None]

_NOBODY_THERE = ("no_recipients", "not_federated")
_NOT_WANTED = "unsupported_roster"
"""A notice for a Domain whose people have all left, which only a `roster` Domain wants."""


def settle(tx: Transaction, reports: Sequence[Report], tell_author: TellAuthor = bounce) -> None:
    with open_ledger(tx) as ledger:
        opened = ledger.open_rows(job.payload["thread"] for job, _ in reports)
        conversations = {conversation.id: conversation for conversation in opened}
        found = find_deliveries(tx, [job.payload["message"] for job, _ in reports])
        deliveries = {(one.message_id, one.destination): one for one in found}
        for job, outcome in reports:
            conversation = conversations[job.payload["thread"]]
            delivery = deliveries[job.payload["message"], str(job.peer)]
            failure = _record(ledger, conversation, delivery, job, outcome)
            if failure and failure.error not in (delivery.bounced or ()):
                delivery.bounced = [*(delivery.bounced or ()), failure.error]
                tell_author(ledger, conversation, failure)


def _record(
    ledger: Ledger, conversation: Conversation, delivery: Delivery, job: Job, outcome: Outcome
) -> Failure | None:
    """Returns what the author should hear of, if anything."""
    named: list[str] = job.payload["recipients"]
    unknown = _unknown_recipients(named, outcome)
    _update(delivery, job, outcome, unknown)
    ledger.dispatch.changed.append(delivery)
    if author_id := job.payload["author"]:
        kind = f"{conversation.face.message_noun}.updated"
        ledger.tell(author_id, conversation, kind, message_id=job.payload["message_id"])
    if outcome.verdict is Verdict.DONE:
        _vouch(ledger, conversation, [address for address in named if address not in unknown])
    _refuse(ledger, conversation, unknown)
    if delivery.covered is not None:
        ledger.dispatch.restore(conversation, delivery.destination)
    if outcome.verdict is Verdict.FAILED and outcome.error != _NOT_WANTED:
        return _failure(job, outcome, named, str(outcome.error))
    return _failure(job, outcome, unknown, "unknown_recipient")


def _unknown_recipients(named: list[str], outcome: Outcome) -> list[str]:
    if outcome.verdict is Verdict.FAILED and outcome.error in _NOBODY_THERE:
        return named
    listed: Any = outcome.answer.get("refused_recipients")
    if outcome.verdict is not Verdict.DONE or not isinstance(listed, list):
        return []
    refused = {str(one.get("address")).lower() for one in listed if isinstance(one, dict)}
    return [address for address in named if address in refused]


def _update(delivery: Delivery, job: Job, outcome: Outcome, unknown: list[str]) -> None:
    """Over 100 recipients take several jobs, and one success puts the message on their Domain."""
    if unknown:
        error = outcome.error or "unknown_recipient"
        delivery.refused = (delivery.refused or {}) | dict.fromkeys(unknown, error)
    if not outcome.is_final:
        if delivery.state == "queued":
            delivery.state, delivery.error = "delayed", outcome.error
        return
    delivery.recipients = sorted({*delivery.recipients, *job.payload["recipients"]})
    if outcome.verdict is Verdict.DONE:
        delivery.state, delivery.error, delivery.covered = "delivered", None, None
    elif delivery.state != "delivered":
        delivery.state, delivery.error = "failed", outcome.error
        found_nobody = outcome.error in (*_NOBODY_THERE, _NOT_WANTED)
        delivery.covered = job.payload["covered"] if found_nobody else None


def _vouch(ledger: Ledger, conversation: Conversation, reached: list[str]) -> None:
    for entry in (conversation.roster.entries[address] for address in reached):
        if not entry.exists:
            entry.exists = True
            ledger.touch(conversation)


def _refuse(ledger: Ledger, conversation: Conversation, unknown: list[str]) -> None:
    own = ledger.tx.settings.domain
    if refused := tuple(one for one in unknown if conversation.roster.may_refuse(own, one)):
        write(ledger, conversation, None, None, Change(refused=refused))


def _failure(job: Job, outcome: Outcome, addresses: list[str], error: str) -> Failure | None:
    """History and notices make no bounce, except an invitation, for those whom it adds."""
    if job.payload["notice"]:
        addresses = [address for address in addresses if address in job.payload["invited"]]
    if not addresses or job.payload["history"] or job.payload["author"] is None:
        return None
    return Failure(job, addresses, error, outcome.status, outcome.detail)
