"""From an imported thread back to its letters, so that another thread can take them in."""

from collections.abc import Iterator
from typing import Any, cast

from sqlalchemy import select

from threadpost.core.transaction import Transaction
from threadpost.files.holds import files_held_by
from threadpost.mailbox.archive.families import Staged
from threadpost.mailbox.archive.filing import Filing
from threadpost.mailbox.archive.letters import Letter
from threadpost.mailbox.archive.subjects import without_heading
from threadpost.threads.gate import Seat
from threadpost.threads.messages import MESSAGE
from threadpost.threads.tables import messages


def reread(tx: Transaction, seat: Seat) -> Iterator[Staged]:
    conversation, view = seat
    theirs = select(messages).where(messages.c.thread_id == conversation.id)
    rows = tx.all(theirs.order_by(messages.c.arrival))
    files = files_held_by(tx, MESSAGE, [row.id for row in rows if row.has_files])
    for row in rows:
        filing = Filing(
            folder=cast(Any, view.folder if view.snoozed_until is None else "inbox"),
            labels=view.labels or [],
            unread=view.read_through < row.arrival <= view.last_incoming,
            starred=view.starred,
            muted=view.muted,
            own=row.author_id is not None,
        )
        addresses = (row.change or {}).get("added", ())
        to = tuple((one, conversation.roster.entries[one].name) for one in addresses)
        letter = Letter(filing, (row.sender, row.sender_name), to, conversation.subject)
        letter.id, letter.sent_at = row.federation_id, row.sent_at
        letter.body, letter.body_html = row.body, row.body_html
        yield Staged(without_heading(letter), files.get(row.id, ()))
