"""What the index holds of a message."""

from collections.abc import Iterable, Sequence
from typing import Any

from threadpost.core.transaction import Row
from threadpost.files.holds import File
from threadpost.mailbox.search.fold import fold
from threadpost.mailbox.search.marks import HAS_FILES, reader_mark
from threadpost.mailbox.search.plain_text import text_of_html
from threadpost.protocol.order import Key
from threadpost.protocol.roster import Roster
from threadpost.threads.conversation import IMPORTED

People = dict[str, str]
"""From address to name."""

_BETWEEN = " § "  # so that no phrase runs from one person or file into the next


def find_recipients(message: Row, roster: Roster) -> People:
    """Those on the thread when it was written: someone who left must not learn who came later."""
    if message.kind == IMPORTED:
        added = (message.change or {}).get("added", ())
        return {address: roster.entries[address].name for address in added}
    key = Key(message.second, message.federation_id, message.origin)
    return {
        address: entry.name
        for address, entry in roster.entries.items()
        if address != message.sender
        and (entry.added is None or entry.added <= key)
        and (entry.left is None or key <= entry.left or entry.state == "member")
    }


def describe(
    message: Row, recipients: People, files: Sequence[File], readers: Iterable[Row]
) -> dict[str, Any]:
    """Its row of `search_entries`, but for the id."""
    return {
        "message_id": message.id,
        "thread_id": message.thread_id,
        "arrival": message.arrival,
        "subject": fold(message.subject),
        "sender": fold(f"{message.sender_name} {message.sender}"),
        "recipients": _BETWEEN.join(fold(f"{name} {one}") for one, name in recipients.items()),
        "filenames": _BETWEEN.join(fold(file.name) for file in files),
        "marks": marks_of(message, readers),
    }


def marks_of(message: Row, readers: Iterable[Row]) -> str:
    marks = sorted(reader_mark(reader.account_id, message.kind) for reader in readers)
    return " ".join([*marks, HAS_FILES] if message.has_files else marks)


def fold_body(message: Row) -> str:
    """The two forms of a body need not say the same, and a reader may be shown either."""
    body = fold(message.body)
    if message.body_html is None:
        return body
    shown = fold(text_of_html(message.body_html))
    return body if shown.split() == body.split() else f"{body}{_BETWEEN}{shown}"
