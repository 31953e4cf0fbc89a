"""Envelopes of the plain protocol: the fields of 5.2 and 7, and no extension."""

import hashlib
import os
import uuid
from base64 import b64encode
from datetime import datetime

from . import VERSION


def new_id(at: datetime) -> str:
    """A version 7 UUID, so that messages within one second sort as they were written (5.5)."""
    raw = bytearray(int(at.timestamp() * 1000).to_bytes(6) + os.urandom(10))
    raw[6] = 0x70 | raw[6] & 0x0F
    raw[8] = 0x80 | raw[8] & 0x3F
    return str(uuid.UUID(bytes=bytes(raw)))


def timestamp(at: datetime) -> str:
    return at.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def domain_of(address: str) -> str:
    return address.rpartition("@")[2]


def thread(thread_id: str, subject: str, members: list[str], *, is_new: bool) -> dict:
    return {
        "federation_id": thread_id,
        "subject": subject,
        "in_reply_to": None if is_new else thread_id,
        "members": members,
    }


def message(author: str, body: str, at: datetime) -> dict:
    return {
        "federation_id": new_id(at),
        "sender_email": author,
        "body": body,
        "sent_at": timestamp(at),
    }


def attachment(name: str, content: bytes) -> dict:
    return {
        "federation_id": str(uuid.uuid4()),
        "file_name": name,
        "mime_type": "application/octet-stream",
        "file_size": len(content),
        "hash_sha256_hex": hashlib.sha256(content).hexdigest(),
        "data": b64encode(content).decode(),
    }


def wrap(thread: dict, message: dict, recipients: list[str], at: datetime) -> dict:
    return {
        "version": VERSION,
        "envelope_id": new_id(at),
        "origin_domain": domain_of(message["sender_email"]),
        "origin_sent_at": timestamp(at),
        "thread": thread,
        "message": message,
        "attachments": [],
        "recipients": recipients,
    }
