"""Telling an author that something did not arrive (6.5)."""

from typing import NamedTuple

from threadpost.core.ids import new_uuid
from threadpost.core.text import clip
from threadpost.outbox.jobs import Job
from threadpost.protocol.envelope import MAX_SUBJECT_BYTES
from threadpost.protocol.roster import Change
from threadpost.threads.conversation import MAIL, Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.write import Content, write

_REASONS = {
    "unknown_recipient": "Nobody has that address. Check how it is spelt.",
    "no_recipients": "Nobody has that address. Check how it is spelt.",
    "not_federated": "{peer} runs no Threadpost Domain, so it cannot be reached from here.",
    "opted_out": "Its recipient has asked to get no invitations.",
    "peer_not_allowed": "This Domain and {peer} are not allowed to exchange mail.",
    "unsupported_calendar": "{peer} does not take meetings.",
    "unsupported_chat": "{peer} does not offer chat. Send mail instead.",
    "too_large": "It is larger than {peer} accepts. Try smaller files.",
    "timed_out": "{peer} has not taken it, though we kept trying. "
    "It will still be sent if that Domain returns within 30 days.",
    "dropped": "The operator of this Domain removed it from the queue.",
}


class Failure(NamedTuple):
    job: Job
    addresses: list[str]
    error: str
    status: int | None
    detail: str | None

    def describe(self, what: str) -> str:
        reason = _REASONS.get(self.error, "{peer} could not take it.").format(peer=self.job.peer)
        facts = {
            "Recipients": ", ".join(self.addresses),
            "Domain": self.job.peer,
            "Status": self.status or "none",
            "Error": self.error,
            "Detail": self.detail,
            "Envelope": self.job.envelope_id,
        }
        lines = [f"{name}: {value}" for name, value in facts.items() if value]
        return "\n".join([f"Your {what} did not reach everyone. {reason}", "", *lines])


def bounce(ledger: Ledger, conversation: Conversation, failure: Failure) -> None:
    what = "invitation" if failure.job.payload["notice"] else "message"
    subject = f"Delivery failed: {conversation.subject}"
    send_from_daemon(ledger, str(failure.job.address), subject, failure.describe(what))


def send_from_daemon(ledger: Ledger, address: str, subject: str, body: str) -> None:
    """A thread in one local person's Inbox, which goes nowhere else."""
    if ledger.people[address] is not None:
        thread = ledger.start(new_uuid(ledger.tx.now), MAIL, clip(subject, MAX_SUBJECT_BYTES))
        write(ledger, thread, None, Content(body), Change(added=(address,)))
