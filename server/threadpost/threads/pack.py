"""Turning a delivery's job into an envelope (5.2)."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import select

from threadpost.core.addresses import domain_of
from threadpost.core.clock import SECOND, rfc3339
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.text import clip
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import files_held_by
from threadpost.outbox.jobs import Job, enqueue, envelope_job
from threadpost.peers.parcels import Parcel, envelope_head
from threadpost.protocol.delivery_rule import recipients, roll_call
from threadpost.protocol.descriptor import MAIL_VERSION
from threadpost.protocol.envelope import (
    MAX_MEMBER_DOMAINS,
    MAX_MEMBERS,
    MAX_RECIPIENTS,
    MAX_SUBJECT_BYTES,
)
from threadpost.protocol.roster import Audience, Roster
from threadpost.threads.conversation import ROSTER
from threadpost.threads.messages import MESSAGE
from threadpost.threads.tables import messages, threads

Dress = Callable[[Job, Row, dict[str, Any]], dict[str, Any]]
"""Given a job, its row and its membership fields, the fields that are particular to a kind."""

_MESSAGES = Prepared(
    select(messages, threads.c.subject, threads.c.roster)
    .join_from(messages, threads)
    .where(among(messages.c.id, "ids"))
)


def pack_mail(tx: Transaction, jobs: Sequence[Job]) -> list[Parcel]:
    return pack(tx, jobs, MAIL_VERSION, _dress_mail)


def _dress_mail(job: Job, row: Row, membership: dict[str, Any]) -> dict[str, Any]:
    # A message written here that arrived first is the one that began its thread.
    in_reply_to = None if row.arrival == 1 else membership["federation_id"]
    subject = clip(row.subject, MAX_SUBJECT_BYTES)
    return {"thread": {"subject": subject, "in_reply_to": in_reply_to} | membership}


def pack(
    tx: Transaction, jobs: Sequence[Job], version: str, dress: Dress, needs: str | None = None
) -> list[Parcel]:
    rows = {row.id: row for row in tx.all(_MESSAGES, ids=[job.payload["message"] for job in jobs])}
    files = files_held_by(tx, MESSAGE, [row.id for row in rows.values() if row.has_files])
    parcels = []
    for job in jobs:
        row = rows[job.payload["message"]]
        if "snapshot" not in job.payload:
            _fix_at_first_attempt(tx, job, row)
        membership = {"federation_id": job.payload["thread_id"], **job.payload["snapshot"]}
        envelope = envelope_head(tx, job, version) | dress(
            job, row, membership | (row.change or {})
        )
        envelope |= {"message": _message(job, row), "recipients": job.payload["recipients"]}
        parcel = Parcel(job, envelope, files.get(row.id, ()), needs or job.payload["needs"])
        parcels.append(_without_content(parcel) if "stand_in" in job.payload else parcel)
    return parcels


def _without_content(parcel: Parcel) -> Parcel:
    """A peer without `roster` needs no stand-in, since it lets in whomever `members` lists."""
    message = parcel.envelope["message"] | {"body": "", "notice": True}
    message.pop("body_html", None)
    return Parcel(parcel.job, parcel.envelope | {"message": message}, needs="roster")


def _message(job: Job, row: Row) -> dict[str, Any]:
    optional = {
        "sender_name": row.sender_name,
        "body_html": row.body_html,
        "history": job.payload["history"],
        "notice": row.notice,
    }
    return {
        "federation_id": row.federation_id,
        "sender_email": row.sender,
        "body": row.body,
        "sent_at": rfc3339(row.sent_at),
    } | {name: value for name, value in optional.items() if value}


def _fix_at_first_attempt(tx: Transaction, job: Job, row: Row) -> None:
    """The snapshot and the recipients are taken now, and never change (5.6, rule 2)."""
    change = row.change or {}
    departing = (*change.get("left", ()), *change.get("refused", ()))
    roster, audiences, snapshot = _survey(row.roster, departing)
    audience = audiences.get(job.lane, Audience())
    named = recipients(audience, job.payload["recipients"])
    job.payload |= {
        "snapshot": snapshot,
        "recipients": named[:MAX_RECIPIENTS],
        "unproven": [address for address in named if not roster.entries[address].exists],
        "covered": roll_call(roster, audience),
        "needs": "roster" if row.notice and audience.left and not audience.members else None,
    }
    for start in range(MAX_RECIPIENTS, len(named), MAX_RECIPIENTS):
        payload = job.payload | {"recipients": named[start : start + MAX_RECIPIENTS]}
        enqueue(tx, [envelope_job(tx, job.kind, job.lane, job.address, payload, job.size)])


@lru_cache(maxsize=4)
def _survey(
    stored_roster: str, departing: tuple[str, ...]
) -> tuple[Roster, dict[str, Audience], dict[str, Any]]:
    """Each of a thread's lanes asks in turn, and they share the answer. None may change it."""
    roster = ROSTER.read(stored_roster)
    return roster, roster.audiences(), _snapshot(roster, set(departing))


def _snapshot(roster: Roster, departing: set[str]) -> dict[str, Any]:
    members = [address for address in roster.members() if address not in departing]
    # Simultaneous invitations can overfill a thread. A snapshot only fills gaps, so it may be cut.
    domains = set(list(dict.fromkeys(map(domain_of, members)))[:MAX_MEMBER_DOMAINS])
    members = [address for address in members if domain_of(address) in domains][:MAX_MEMBERS]
    former = [
        {
            "address": one,
            "sent_at": rfc3339(key.second * SECOND),
            "federation_id": key.federation_id,
        }
        for one, key in roster.former().items()
    ]
    return {"members": members, "former": former[-MAX_MEMBERS:]} if former else {"members": members}
