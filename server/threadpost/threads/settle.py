"""What follows from a peer's answer: the delivery's state, refusals and bounces (6.5)."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.protocol.roster import Change
from threadpost.threads.bounce import Failure, bounce
from threadpost.threads.conversation import MAIL, Conversation
from threadpost.threads.deliveries import Delivery, find_deliveries_of
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.write import write

TellAuthor = Callable[[Ledger, Conversation, Failure], None]

RESOLVE = "resolve"
"""The kind of job, and the lane, that takes over a delivery to External addresses (8.2)."""

_NOBODY_THERE = ("no_recipients", "not_federated", "unsupported_chat")
_NOT_WANTED = "unsupported_roster"
"""A notice for a Domain whose people have all left, which only a `roster` Domain wants."""


class Case(Struct):
    """A job, and the delivery that it is for."""

    ledger: Ledger
    conversation: Conversation
    delivery: Delivery
    job: Job
    tell: TellAuthor

    @property
    def named(self) -> list[str]:
        named: list[str] = self.job.payload["recipients"]
        return named

    def mark_unknown(self, addresses: list[str], error: str) -> None:
        if not addresses:
            return
        self.delivery.refused = (self.delivery.refused or {}) | dict.fromkeys(addresses, error)
        roster, own = self.conversation.roster, self.ledger.tx.settings.domain
        if refused := tuple(one for one in addresses if roster.may_refuse(own, one)):
            write(self.ledger, self.conversation, None, None, Change(refused=refused))

    def tell_author(self, outcome: Outcome, addresses: list[str], error: str) -> None:
        """History and notices make no bounce, except an invitation, for those whom it adds."""
        payload, told = self.job.payload, self.delivery.bounced or []
        if payload["notice"]:
            addresses = [address for address in addresses if address in payload["invited"]]
        if addresses and payload["author"] and not payload["history"] and error not in told:
            self.delivery.bounced = [*told, error]
            failure = Failure(self.job, addresses, error, outcome.status, outcome.detail)
            self.tell(self.ledger, self.conversation, failure)


def open_cases(
    ledger: Ledger, reports: Sequence[Report], tell: TellAuthor = bounce
) -> Iterator[tuple[Case, Outcome]]:
    """Each delivery is saved with the ledger, and its author's clients hear that it changed."""
    opened = ledger.open_rows(job.payload["thread"] for job, _ in reports)
    conversations = {conversation.id: conversation for conversation in opened}
    deliveries = find_deliveries_of(ledger.tx, [job for job, _ in reports])
    for (job, outcome), delivery in zip(reports, deliveries, strict=True):
        conversation = conversations[job.payload["thread"]]
        ledger.dispatch.changed.append(delivery)
        if author_id := job.payload["author"]:
            kind = f"{conversation.face.message_noun}.updated"
            ledger.tell(author_id, conversation, kind, message_id=job.payload["message_id"])
        yield Case(ledger, conversation, delivery, job, tell), outcome


def settle(tx: Transaction, reports: Sequence[Report], tell_author: TellAuthor = bounce) -> None:
    with open_ledger(tx) as ledger:
        for case, outcome in open_cases(ledger, reports, tell_author):
            is_stand_in = "stand_in" in case.job.payload
            if not is_stand_in:
                _update(case.delivery, case.job, outcome)
            if outcome.error == "not_federated" and case.job.kind == MAIL and not is_stand_in:
                _hold(case)
            else:
                _record(case, outcome)
            if outcome.verdict is Verdict.FAILED and _is_lost_invitation(case, outcome):
                _note_lost_invitation(case, follow_up=not is_stand_in)
            if case.delivery.covered is not None:
                ledger.dispatch.restore(case.conversation, case.delivery.destination)


def _is_lost_invitation(case: Case, outcome: Outcome) -> bool:
    """Not while the message itself may yet be sent, since a stand-in uses up its id."""
    is_owed = outcome.error == "timed_out" and not case.job.owed
    return (
        case.delivery.state == "failed"
        and not (is_owed or outcome.error in (*_NOBODY_THERE, _NOT_WANTED))
        and case.conversation.roster.were_added_by(case.job.payload["message_id"], case.named)
    )


def _note_lost_invitation(case: Case, *, follow_up: bool) -> None:
    """Its stand-in goes now if the thread has gone on, and otherwise with the next message."""
    roster, message_id = case.conversation.roster, case.job.payload["message_id"]
    roster.lost_invitations = sorted({*roster.lost_invitations, (str(case.job.peer), message_id)})
    case.ledger.touch(case.conversation)
    if follow_up and roster.greatest and roster.greatest.federation_id != message_id:
        case.ledger.dispatch.send_stand_ins(case.conversation)


def _hold(case: Case) -> None:
    job = case.job
    case.delivery.state, case.delivery.error = "held", None
    payload = job.payload | {"envelope_id": job.envelope_id, "size": job.size}
    case.ledger.dispatch.jobs.append(Job(RESOLVE, RESOLVE, payload, job.peer, job.address))


def _record(case: Case, outcome: Outcome) -> None:
    unknown = unknown_recipients(case.named, outcome)
    if outcome.verdict is Verdict.DONE:
        unproven = set(case.job.payload["unproven"]).intersection(case.named)
        _vouch(case, [address for address in unproven if address not in unknown])
    case.mark_unknown(unknown, outcome.error or "unknown_recipient")
    if outcome.verdict is Verdict.FAILED and outcome.error != _NOT_WANTED:
        case.tell_author(outcome, case.named, str(outcome.error))
    elif unknown:
        case.tell_author(outcome, unknown, "unknown_recipient")


def unknown_recipients(named: list[str], outcome: Outcome) -> list[str]:
    if outcome.verdict is Verdict.FAILED and outcome.error in _NOBODY_THERE:
        return named
    listed: Any = outcome.answer.get("refused_recipients")
    if outcome.verdict is not Verdict.DONE or not isinstance(listed, list):
        return []
    refused = {str(one.get("address")).lower() for one in listed if isinstance(one, dict)}
    return [address for address in named if address in refused]


def _update(delivery: Delivery, job: Job, outcome: Outcome) -> None:
    """Over 100 recipients take several jobs, and one success puts the message on their Domain."""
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


def _vouch(case: Case, reached: list[str]) -> None:
    for entry in (case.conversation.roster.entries[address] for address in reached):
        if not entry.exists:
            entry.exists = True
            case.ledger.touch(case.conversation)
