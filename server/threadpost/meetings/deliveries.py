"""Queueing revisions and answers for other Domains (15.4, 15.5)."""

from collections.abc import Iterable, Sequence
from typing import Any

from threadpost.core.addresses import domain_of
from threadpost.core.transaction import Transaction
from threadpost.meetings.records import Meeting, find_answers
from threadpost.meetings.tables import answers
from threadpost.outbox.jobs import Job, enqueue, envelope_job
from threadpost.protocol.envelope import MAX_RECIPIENTS
from threadpost.protocol.meeting import Revision
from threadpost.protocol.meeting_answers import Answer

MEETING = "meeting"
RSVP = "meeting_rsvp"


def send_revision(tx: Transaction, meeting: Meeting, revision: Revision, size: int) -> None:
    """Each recipient is named in some envelope, so that a Domain can say whom it does not have."""
    jobs, attending = [], set(map(domain_of, revision.attendees))
    for domain, addresses in _by_peer(tx, [*revision.attendees, *revision.removed]).items():
        for start in range(0, len(addresses), MAX_RECIPIENTS):
            payload = _payload(meeting, addresses[start : start + MAX_RECIPIENTS])
            payload |= {"revision": revision.revision, "farewell": domain not in attending}
            jobs.append(envelope_job(tx, MEETING, domain, meeting.organizer, payload, size))
    enqueue(tx, jobs)


def send_answer(
    tx: Transaction, meeting: Meeting, answer: Answer, to: Iterable[str], *, history: bool = False
) -> None:
    jobs: list[Job] = []
    for domain, addresses in _by_peer(tx, to).items():
        payload = _payload(meeting, addresses[:MAX_RECIPIENTS])
        payload |= {"organizer": meeting.organizer, "answer": answer._asdict(), "history": history}
        jobs.append(envelope_job(tx, RSVP, domain, answer.attendee, payload, 0))
    enqueue(tx, jobs)


def send_answers_to_newcomers(
    tx: Transaction, meeting: Meeting, before: Sequence[str], revision: Revision
) -> None:
    """Someone who is invited back has missed newcomers meanwhile, so theirs go to everyone."""
    newcomers = set(revision.attendees).difference(before)
    own = [one for one in revision.attendees if domain_of(one) == tx.settings.domain]
    if newcomers and own and meeting.latest:
        for answer in find_answers(tx, meeting.id, answers.c.attendee.in_(own)).standing():
            to = revision.attendees if answer.attendee in newcomers else sorted(newcomers)
            send_answer(tx, meeting, answer, to, history=True)


def _payload(meeting: Meeting, recipients: list[str]) -> dict[str, Any]:
    return {"meeting": meeting.id, "meeting_id": meeting.federation_id, "recipients": recipients}


def _by_peer(tx: Transaction, addresses: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for address in addresses:
        groups.setdefault(domain_of(address), []).append(address)
    groups.pop(tx.settings.domain, None)
    return groups
