"""Threads and messages as the API shows them to one person."""

from collections.abc import Mapping, Sequence
from typing import Any

from threadpost.core.clock import rfc3339
from threadpost.files.holds import File
from threadpost.files.schemas import Attachment
from threadpost.protocol.roster import Roster
from threadpost.threads import schemas
from threadpost.threads.conversation import IMPORTED, Conversation
from threadpost.threads.deliveries import Delivery
from threadpost.threads.gate import Seat
from threadpost.threads.messages import public_id
from threadpost.threads.progress import show_deliveries
from threadpost.threads.write import Written


def show_thread(seat: Seat) -> schemas.Thread:
    conversation, view = seat
    roster, summary = view.sees(conversation)
    return schemas.Thread(
        id=conversation.federation_id,
        subject=conversation.subject,
        snippet=summary.snippet,
        folder=view.folder,
        unread=view.unread,
        starred=view.starred,
        muted=view.muted,
        snoozed_until=None if view.snoozed_until is None else rfc3339(view.snoozed_until),
        labels=view.labels or [],
        message_count=summary.message_count,
        last_message_at=rfc3339(summary.last_message_at),
        last_sender=schemas.Sender(address=summary.last_sender, name=summary.last_sender_name),
        has_attachments=summary.has_attachments,
        members=show_members(roster),
        can_reply=view.is_member and conversation.kind != IMPORTED,
        imported=conversation.kind == IMPORTED,
    )


def show_members(roster: Roster) -> list[schemas.Member]:
    entries = ((address, roster.entries[address]) for address in roster.members())
    return [schemas.Member(address=one, name=it.name, known_as=it.known_as) for one, it in entries]


def show_written(conversation: Conversation, written: Written) -> schemas.Message:
    return show_message(conversation, *written, unread=False)


def show_message(
    conversation: Conversation,
    row: Mapping[Any, Any],
    files: Sequence[File],
    deliveries: Sequence[Delivery],
    *,
    unread: bool,
    seen: Roster | None = None,
) -> schemas.Message:
    """`seen` is the roster as its reader knows it."""
    return schemas.Message(
        id=public_id(row["federation_id"], row["origin"], row["shares_id"]),
        thread_id=conversation.federation_id,
        kind="notice" if row["notice"] else "message",
        sender=schemas.Sender(address=row["sender"], name=row["sender_name"]),
        body=row["body"],
        body_html=row["body_html"],
        sent_at=rfc3339(row["sent_at"]),
        arrival=row["arrival"],
        unread=unread,
        change=row["change"] if row["notice"] else None,
        attachments=[Attachment.of(file) for file in files],
        delivery=show_deliveries(seen or conversation.roster, row["origin"], deliveries),
    )
