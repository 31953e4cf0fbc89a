"""Turning the jobs of meetings into envelopes (15.2, 15.5)."""

from collections.abc import Sequence
from typing import Any

from threadpost.core.clock import rfc3339
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.meetings.records import get_revision
from threadpost.outbox.jobs import Job
from threadpost.peers.parcels import Parcel, envelope_head
from threadpost.protocol.meeting import MEETING_VERSION
from threadpost.protocol.meeting_answers import Answer


def pack_revisions(tx: Transaction, jobs: Sequence[Job]) -> list[Parcel]:
    return [_pack_revision(tx, job) for job in jobs]


def _pack_revision(tx: Transaction, job: Job) -> Parcel:
    meeting_id, number = job.payload["meeting"], job.payload["revision"]
    held = get_revision(tx, meeting_id, number)
    document = held.revision.document()
    if not job.payload["farewell"]:
        return _parcel(tx, job, {"meeting": document}, held.files(tx))
    # A Domain whose people are all removed learns that, and nothing else that the revision changed.
    known = get_revision(tx, meeting_id, number - 1).revision.document()
    people = {name: document[name] for name in ("revision", "attendees", "removed")}
    return _parcel(tx, job, {"meeting": known | people})


def pack_answers(tx: Transaction, jobs: Sequence[Job]) -> list[Parcel]:
    return [_pack_answer(tx, job) for job in jobs]


def _pack_answer(tx: Transaction, job: Job) -> Parcel:
    answer = Answer(**job.payload["answer"])
    rsvp = {
        "attendee_email": answer.attendee,
        "answer": answer.answer,
        "revision": answer.revision,
        "answered_at": rfc3339(answer.answered_at),
    }
    if answer.occurrence is not None:
        rsvp["occurrence"] = rfc3339(answer.occurrence)
    organizer = {"email": job.payload["organizer"]}
    meeting = {"federation_id": job.payload["meeting_id"], "organizer": organizer}
    return _parcel(tx, job, {"meeting": meeting, "rsvp": rsvp})


def _parcel(
    tx: Transaction, job: Job, fields: dict[str, Any], files: Sequence[File] = ()
) -> Parcel:
    head = envelope_head(tx, job, MEETING_VERSION) | {"kind": job.kind}
    return Parcel(job, head | fields | {"recipients": job.payload["recipients"]}, files, "calendar")
