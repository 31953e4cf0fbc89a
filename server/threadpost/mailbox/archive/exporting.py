"""Exporting a mailbox as an mbox that other programs read, and that we import whole."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import format_datetime, quote
from typing import Any, cast
from uuid import UUID, uuid5

from sqlalchemy import and_, bindparam, select

from threadpost.core.clock import to_datetime
from threadpost.core.database import Database
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import File, files_held_by
from threadpost.files.names import BINARY
from threadpost.files.store import BlobStore
from threadpost.mailbox.archive.filing import Filing
from threadpost.mailbox.archive.letters import tidy
from threadpost.mailbox.archive.stamp import HEADER, Stamp
from threadpost.mailbox.search.documents import find_recipients
from threadpost.threads.gate import MAILBOX_KINDS, Seat, find_seats, is_visible
from threadpost.threads.messages import MESSAGE
from threadpost.threads.tables import messages, threads, views

_POLICY = SMTPUTF8.clone(linesep="\n", refold_source="none")
_FROM_LINE = re.compile(rb"^(>*From )", re.MULTILINE)
_GMAIL_FOLDERS = {"inbox": "Inbox", "archive": "Archived", "trash": "Trash", "spam": "Spam"}

_is_exportable = and_(
    views.c.account_id == bindparam("account_id"),
    is_visible,
    ~messages.c.notice,
    ~messages.c.erased,
)
_IN_ORDER = (
    select(messages.c.id)
    .select_from(views.join(threads).join(messages))
    .where(_is_exportable, threads.c.kind.in_(MAILBOX_KINDS))
    .order_by(views.c.active_at, views.c.thread_id)
    .order_by(messages.c.second, messages.c.federation_id, messages.c.origin)
)
# The sum keeps the planner from starting at the account's views.
_WHOLE = (
    select(messages, threads.c.kind)
    .select_from(messages.join(threads).join(views, views.c.thread_id == messages.c.thread_id + 0))
    .where(_is_exportable, among(messages.c.id, "ids"))
)
_OF_ANY_SIZE = Prepared(_WHOLE)
# A message with files is read just before their bytes, which go when it is deleted.
_SMALL = Prepared(_WHOLE.where(messages.c.size <= 64 * 1024, ~messages.c.has_files))
_READ_AT_ONCE = 100

_Held = tuple[Seat, Row, list[File]]


def list_exportable(tx: Transaction, account_id: int) -> list[int]:
    """Each message that the account may see, thread by thread. Notices are left out."""
    return list(tx.execute(_IN_ORDER, account_id=account_id).scalars())


def as_mbox(
    db: Database, store: BlobStore, account_id: int, message_ids: Sequence[int]
) -> Iterator[bytes]:
    """One message at a time, with no transaction left open for a slow reader. It blocks."""
    for seat, row, files in _read_in_order(db, account_id, message_ids):
        email = _as_email(seat, row, _stamp(seat, row, files))
        for file in files:
            _attach(email, file, b"".join(store.read(file.key, 0, file.size)))
        separator = f"From MAILER-DAEMON {to_datetime(row.sent_at).ctime()}\n".encode()
        yield separator + _FROM_LINE.sub(rb">\1", email.as_bytes()) + b"\n"


def _read_in_order(db: Database, account_id: int, message_ids: Sequence[int]) -> Iterator[_Held]:
    """Small messages are read together, and large ones alone. One deleted meanwhile is left out."""
    for start in range(0, len(message_ids), _READ_AT_ONCE):
        some = message_ids[start : start + _READ_AT_ONCE]
        small = _read(db, account_id, _SMALL, some)
        for key in some:
            if held := small.get(key) or _read(db, account_id, _OF_ANY_SIZE, [key]).get(key):
                yield held


def _read(db: Database, account_id: int, query: Prepared, ids: Sequence[int]) -> dict[int, _Held]:
    with db.snapshot() as tx:
        rows = tx.all(query, account_id=account_id, ids=ids)
        seats = find_seats(tx, account_id, list({row.thread_id for row in rows}))
        files = files_held_by(tx, MESSAGE, [row.id for row in rows if row.has_files])
    return {row.id: (seats[row.thread_id], row, files.get(row.id, [])) for row in rows}


def _as_email(seat: Seat, row: Row, stamp: Stamp) -> EmailMessage:
    conversation, view = seat
    recipients = find_recipients(row, view.sees(conversation)[0])
    root = f"<{conversation.federation_id}@threadpost.invalid>"
    headers = {
        "From": _mailbox(row.sender, row.sender_name),
        "To": ",\n ".join(_mailbox(address, name) for address, name in recipients.items()),
        "Subject": _one_line(conversation.subject),
        "Date": format_datetime(to_datetime(row.sent_at)),
        "Message-ID": f"<{row.federation_id}.{row.arrival}.{root[1:]}",
        "References": root,
        "Status": "O" if stamp.filing.unread else "RO",
        "X-Gmail-Labels": _gmail_labels(stamp.filing),
        HEADER: stamp.write().replace(" ", "\n "),
    }
    email = EmailMessage(_POLICY)
    for name, value in headers.items():
        if value:
            email.set_raw(name, value)
    _set_body(email, row.body, row.body_html)
    return email


def _stamp(seat: Seat, row: Row, files: list[File]) -> Stamp:
    conversation, view = seat
    roster, summary = view.sees(conversation)
    is_own = row.author_id == view.account_id
    is_unread = view.read_through < row.arrival <= view.last_incoming and not is_own
    is_last = (row.second, row.federation_id, row.origin) == summary.last_key
    filing = Filing(
        folder=cast(Any, view.folder),
        labels=view.labels or [],
        unread=is_unread or (is_last and view.unread and view.last_incoming <= view.read_through),
        starred=view.starred,
        muted=view.muted,
        own=is_own,
    )
    members = [(address, roster.entries[address].name) for address in roster.members()]
    return Stamp.model_construct(
        thread_id=conversation.federation_id,
        message_id=str(uuid5(UUID(row.federation_id), row.origin))
        if row.shares_id
        else row.federation_id,
        sent_at=row.sent_at,
        subject=conversation.subject,
        sender_name=row.sender_name,
        files=[(file.name, file.media_type) for file in files],
        filing=filing,
        members=members if is_last else None,
    )


def _one_line(text: str) -> str:
    """People's text starts no header of its own, even when read as an encoded word."""
    return " ".join(text.split()).replace("=?", "= ?")


def _mailbox(address: str, name: str) -> str:
    return _one_line(f'"{quote(name)}" <{address}>' if name else f"<{address}>")


def _gmail_labels(filing: Filing) -> str:
    marks = ["Sent"] * filing.own + ["Starred"] * filing.starred + ["Unread"] * filing.unread
    line = io.StringIO()
    csv.writer(line).writerow([_GMAIL_FOLDERS[filing.folder], *marks, *filing.labels])
    return _one_line(line.getvalue())


def _set_body(email: EmailMessage, body: str, html: str | None) -> None:
    """Readable as it is where that loses nothing, and else in base64."""
    exactly: dict[str, Any] = {"cte": "base64", "params": {"charset": "utf-8"}}
    if body == tidy(body) and "\r" not in body:
        email.set_content(body, cte="quoted-printable")
    else:
        email.set_content(body.encode(), "text", "plain", **exactly)
    if html is not None:
        email.add_alternative(html.encode(), "text", "html", **exactly)


def _attach(email: EmailMessage, file: File, content: bytes) -> None:
    is_container = file.media_type.startswith(("multipart/", "message/"))
    kind = BINARY if is_container else file.media_type  # those may not be in base64
    email.add_attachment(content, *kind.split("/"), filename=_one_line(file.name))
