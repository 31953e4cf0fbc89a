"""What follows from a peer's answer: telling the author, and dropping who is not there (15.4)."""

from collections.abc import Sequence

from sqlalchemy import select

from threadpost.core.transaction import Transaction
from threadpost.meetings.publish import amend
from threadpost.meetings.records import Meeting, get_revision, lock_meetings
from threadpost.meetings.tables import seats
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.threads.bounce import Failure, send_from_daemon
from threadpost.threads.ledger import open_ledger
from threadpost.threads.settle import unknown_recipients

_OUT_OF_REACH = {
    "unknown_recipient",
    "no_recipients",
    "not_federated",
    "peer_not_allowed",
    "unsupported_calendar",
    "unsupported_kind",
    "unsupported_version",
}


def settle_revisions(tx: Transaction, reports: Sequence[Report]) -> None:
    for meeting, failure in _failures(tx, reports):
        latest = get_revision(tx, meeting.id, meeting.latest)
        attendees, subject = (
            latest.revision.attendees,
            f"Invitation failed: {latest.revision.title}",
        )
        lost = [address for address in failure.addresses if address in attendees]
        if failure.error not in _OUT_OF_REACH:
            _tell(tx, failure, subject, failure.describe("invitation"))
        elif lost and _is_chaired(tx, meeting):
            text = failure._replace(addresses=lost).describe("invitation")
            _tell(tx, failure, subject, f"{text}\n\nThey are no longer among the attendees.")
            amend(tx, meeting, latest, attendees=[one for one in attendees if one not in lost])


def _is_chaired(tx: Transaction, meeting: Meeting) -> bool:
    """Not once its organizer has erased it. A further revision would seat them again."""
    chair = select(seats.c.account_id).filter_by(meeting_id=meeting.id, address=meeting.organizer)
    return tx.first(chair) is not None


def settle_answers(tx: Transaction, reports: Sequence[Report]) -> None:
    """An attendee who is out of reach is the organizer's to hear of, and to drop."""
    for meeting, failure in _failures(tx, reports):
        job = failure.job
        is_lost = failure.error not in _OUT_OF_REACH or meeting.organizer in failure.addresses
        if is_lost and not job.payload["history"]:
            title = get_revision(tx, meeting.id, job.payload["answer"]["revision"]).revision.title
            _tell(tx, failure, f"Delivery failed: {title}", failure.describe("answer"))


def _failures(tx: Transaction, reports: Sequence[Report]) -> list[tuple[Meeting, Failure]]:
    failures = [failure for report in reports if (failure := _failure(*report))]
    ids = [failure.job.payload["meeting_id"] for failure in failures]
    locked = lock_meetings(tx, ids) if ids else {}
    return [(locked[meeting_id], one) for meeting_id, one in zip(ids, failures, strict=True)]


def _failure(job: Job, outcome: Outcome) -> Failure | None:
    named = job.payload["recipients"]
    if outcome.verdict is Verdict.FAILED and not (job.owed and outcome.error == "timed_out"):
        return Failure(job, named, str(outcome.error), outcome.status, outcome.detail)
    if unknown := unknown_recipients(named, outcome):
        return Failure(job, unknown, "unknown_recipient", outcome.status, None)
    return None


def _tell(tx: Transaction, failure: Failure, subject: str, body: str) -> None:
    with open_ledger(tx) as ledger:
        send_from_daemon(ledger, str(failure.job.address), subject, body)
