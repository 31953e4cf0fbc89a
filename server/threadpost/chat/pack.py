"""Turning the jobs of chat into envelopes."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from threadpost.chat.direct import Direct, find_directs
from threadpost.chat.marks import CHAT_READ, mark_of
from threadpost.core.clock import rfc3339
from threadpost.core.transaction import Row, Transaction
from threadpost.outbox.jobs import Job
from threadpost.peers.parcels import Parcel, envelope_head
from threadpost.protocol.chat import CHAT_VERSION
from threadpost.threads.conversation import CHAT
from threadpost.threads.pack import pack


def pack_chat(tx: Transaction, jobs: Sequence[Job]) -> list[Parcel]:
    directs = find_directs(tx, [job.payload["thread"] for job in jobs])

    def dress(job: Job, row: Row, membership: dict[str, Any]) -> dict[str, Any]:
        if direct := directs.get(row.thread_id):
            return {"kind": CHAT, "chat": _direct(job, direct, row.change or {})}
        return {"kind": CHAT, "chat": {"type": "group", "name": row.subject} | membership}

    parcels = pack(tx, jobs, CHAT_VERSION, dress)
    return [replace(parcel, needs=parcel.needs or CHAT) for parcel in parcels]


def pack_receipts(tx: Transaction, jobs: Sequence[Job]) -> list[Parcel]:
    directs = find_directs(tx, [job.payload["thread"] for job in jobs])
    return [
        Parcel(job, _receipt(tx, job, directs.get(job.payload["thread"])), needs=CHAT)
        for job in jobs
    ]


def _direct(job: Job, direct: Direct, change: dict[str, Any]) -> dict[str, Any]:
    """Like the rest of an envelope, its id is fixed at the first attempt."""
    wire_id = job.payload.setdefault("wire_id", direct.wire_id)
    departing = {*change.get("left", ()), *change.get("refused", ())}
    members = [address for address in direct.pair.split(" ") if address not in departing]
    return {"federation_id": wire_id, "type": "direct", "members": members} | change


def _receipt(tx: Transaction, job: Job, direct: Direct | None) -> dict[str, Any]:
    payload = job.payload
    if "attempted" not in payload and (mark := mark_of(tx, job)):
        payload |= {"attempted": True, "message_id": mark.up_to, "read_at": mark.read_at}
    group = {"federation_id": payload["thread_id"], "type": "group"}
    return envelope_head(tx, job, CHAT_VERSION) | {
        "kind": CHAT_READ,
        "chat": _direct(job, direct, {}) if direct else group,
        "read": {
            "reader_email": job.address,
            "up_to": payload["message_id"],
            "read_at": rfc3339(payload["read_at"]),
        },
        "recipients": payload["recipients"],
    }
