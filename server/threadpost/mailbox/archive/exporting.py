"""Exporting a mailbox as an mbox that other programs read, and that we import whole."""

import csv
import io
import re
from collections.abc import Iterator
from email.message import EmailMessage
from email.policy import SMTPUTF8
from email.utils import format_datetime, quote
from typing import Any, cast

from sqlalchemy import select

from threadpost.core.clock import to_datetime
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import File, files_held_by
from threadpost.files.names import BINARY
from threadpost.files.store import BlobStore
from threadpost.mailbox.archive.filing import Filing
from threadpost.mailbox.archive.letters import tidy
from threadpost.mailbox.archive.stamp import HEADER, Stamp
from threadpost.mailbox.search.documents import find_recipients
from threadpost.threads.gate import MAILBOX_KINDS, SELECT_SEATS, Seat
from threadpost.threads.messages import MESSAGE
from threadpost.threads.tables import messages, threads, views

_POLICY = SMTPUTF8.clone(linesep="\n")
_FROM_LINE = re.compile(rb"^(>*From )", re.MULTILINE)
_GMAIL_FOLDERS = {"inbox": "Inbox", "archive": "Archived", "trash": "Trash", "spam": "Spam"}
_STREAMED = {"yield_per": 20}


def export_mailbox(tx: Transaction, store: BlobStore, account_id: int) -> Iterator[bytes]:
    """Each message that the account may see, as an entry of an mbox. Notices are left out."""
    seats = SELECT_SEATS.where(views.c.account_id == account_id, threads.c.kind.in_(MAILBOX_KINDS))
    ordered = seats.order_by(views.c.active_at, views.c.thread_id)
    for seat in map(Seat.of, tx.execute(ordered.execution_options(**_STREAMED))):
        for row in _visible_messages(tx, seat):
            files = files_held_by(tx, MESSAGE, [row.id])[row.id] if row.has_files else []
            email = _as_email(seat, row)
            for file in files:
                _attach(email, file, b"".join(store.read(file.key, 0, file.size)))
            separator = f"From MAILER-DAEMON {to_datetime(row.sent_at).ctime()}\n".encode()
            yield separator + _FROM_LINE.sub(rb">\1", email.as_bytes()) + b"\n"


def _visible_messages(tx: Transaction, seat: Seat) -> Iterator[Row]:
    conversation, view = seat
    query = select(messages, threads.c.kind).join(threads).where(threads.c.id == conversation.id)
    query = query.where(messages.c.arrival <= view.last_arrival(conversation))
    query = query.where(~messages.c.notice, ~messages.c.erased)
    ordered = query.order_by(messages.c.second, messages.c.federation_id, messages.c.origin)
    return iter(tx.execute(ordered.execution_options(**_STREAMED)))


def _as_email(seat: Seat, row: Row) -> EmailMessage:
    conversation, view = seat
    recipients = find_recipients(row, view.sees(conversation)[0])
    stamp = _stamp(seat, row)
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
    email = EmailMessage(_POLICY.clone(refold_source="none"))
    for name, value in headers.items():
        if value:
            email.set_raw(name, value)  # so that a person's text is never read as an encoded word
    _set_body(email, row.body, row.body_html)
    return email


def _stamp(seat: Seat, row: Row) -> Stamp:
    conversation, view = seat
    is_own = row.author_id == view.account_id
    is_unread = view.read_through < row.arrival <= view.last_incoming and not is_own
    is_last = row.federation_id == (view.sees(conversation)[1].last_key or ("", ""))[1]
    filing = Filing(
        folder=cast(Any, view.folder),
        labels=view.labels or [],
        unread=is_unread or (view.unread and is_last),
        starred=view.starred,
        muted=view.muted,
        own=is_own,
    )
    return Stamp(
        thread_id=conversation.federation_id,
        message_id=row.federation_id,
        sent_at=row.sent_at,
        subject=conversation.subject,
        filing=filing,
    )


def _one_line(text: str) -> str:
    """People's text starts no header of its own."""
    return " ".join(text.split())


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
    email.add_attachment(content, *kind.split("/"), filename=file.name)
