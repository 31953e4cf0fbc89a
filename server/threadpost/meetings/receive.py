"""Accepting a peer's revision or answer, or refusing it (15.3, 15.5)."""

from collections.abc import Sequence

from threadpost.accounts.people import find_people
from threadpost.core.transaction import Transaction
from threadpost.meetings.records import Meeting, lock_meetings
from threadpost.meetings.store import start_meeting, store_answer, store_revision
from threadpost.peers.inbound import Arrival
from threadpost.protocol.answers import refusal
from threadpost.protocol.envelope import MAX_HTML_BYTES
from threadpost.protocol.meeting import MeetingEnvelope, Revision, RsvpEnvelope
from threadpost.protocol.meeting_answers import Answer


class _Receiver:
    def __init__(
        self, tx: Transaction, arrivals: Sequence[Arrival[MeetingEnvelope | RsvpEnvelope]]
    ) -> None:
        self.tx = tx
        self.meetings = lock_meetings(tx, (one.envelope.meeting.federation_id for one in arrivals))
        addresses = [address for one in arrivals for address in one.envelope.recipients]
        self._people = find_people(tx, addresses)

    def find(self, envelope: MeetingEnvelope | RsvpEnvelope) -> Meeting | None:
        meeting = self.meetings.get(envelope.meeting.federation_id)
        if meeting is not None and meeting.organizer != envelope.meeting.organizer.email:
            raise refusal("organizer_mismatch", "This meeting has another organizer.")
        if meeting is None and self._people.keys().isdisjoint(envelope.recipients):
            raise refusal("no_recipients", "None of the recipients exists.")
        return meeting

    def unknown(self, envelope: MeetingEnvelope | RsvpEnvelope) -> dict[str, str]:
        return {one: "unknown_recipient" for one in envelope.recipients if one not in self._people}

    def save(self) -> None:
        """Each arrival was written as it came."""


class RevisionReceiver(_Receiver):
    def receive(self, arrival: Arrival[MeetingEnvelope]) -> dict[str, str]:
        revision = _sanitized(arrival)
        meeting = self.find(arrival.envelope) or start_meeting(self.tx, revision)
        self.meetings[meeting.federation_id] = meeting
        store_revision(self.tx, meeting, revision, arrival.files)
        return self.unknown(arrival.envelope)


class AnswerReceiver(_Receiver):
    def receive(self, arrival: Arrival[RsvpEnvelope]) -> dict[str, str]:
        meeting, rsvp = self.find(arrival.envelope), arrival.envelope.rsvp
        if meeting is None or rsvp.revision > meeting.latest:
            raise refusal("not_a_member", f"Revision {rsvp.revision} has not arrived yet.")
        when = rsvp.revision, rsvp.answered_at
        answer = Answer(rsvp.attendee_email, rsvp.occurrence, rsvp.answer, *when)
        store_answer(self.tx, meeting, answer)
        return self.unknown(arrival.envelope)


def _sanitized(arrival: Arrival[MeetingEnvelope]) -> Revision:
    revision = arrival.envelope.meeting
    # Sanitizing can lengthen HTML, and what is stored must still read as a revision.
    own, *others = (html if _fits(html) else None for html in arrival.html)
    overrides = [
        override.model_copy(update={"description_html": html})
        for override, html in zip(revision.overrides, others, strict=True)
    ]
    attendees = list(dict.fromkeys(revision.attendees))
    changes = {"description_html": own, "overrides": overrides, "attendees": attendees}
    return revision.model_copy(update=changes)


def _fits(html: str | None) -> bool:
    return len((html or "").encode()) <= MAX_HTML_BYTES
