"""The mail that waited in a mailbox which has moved, as mbox (8.5)."""

import re
from collections.abc import Iterator, Sequence
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import default
from email.utils import format_datetime

from sqlalchemy import select

from threadpost.accounts.links import read_link
from threadpost.core.clock import HOUR, to_datetime
from threadpost.core.database import Database
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import File, files_held_by
from threadpost.files.store import BlobStore
from threadpost.registrar.purposes import DOWNLOAD
from threadpost.threads.conversation import ROSTER
from threadpost.threads.gate import is_visible
from threadpost.threads.messages import MESSAGE
from threadpost.threads.tables import messages, threads, views

_POLICY = default.clone(utf8=True)
_LOOKS_LIKE_A_SEPARATOR = re.compile(rb"^(?=>*From )", re.MULTILINE)
_LETTERS = (
    select(messages, threads.c.subject, threads.c.roster, threads.c.federation_id.label("thread"))
    .join_from(messages, threads)
    .where(~messages.c.erased)
)


def list_waiting_mail(tx: Transaction, token: str) -> list[int]:
    """The link is never used up, since a download can break off."""
    account_id = read_link(tx, token, DOWNLOAD).account_id
    spend(tx, [Limit(f"download {account_id}", 20, HOUR, "downloads in an hour")])
    seen = select(messages.c.id).join(views, views.c.thread_id == messages.c.thread_id)
    seen = seen.where(views.c.account_id == account_id, is_visible, ~messages.c.notice)
    return list(tx.execute(seen.order_by(messages.c.second, messages.c.federation_id)).scalars())


def as_mbox(db: Database, store: BlobStore, message_ids: Sequence[int]) -> Iterator[bytes]:
    """One message at a time. It blocks, so run it off the event loop."""
    for message_id in message_ids:
        with db.snapshot() as tx:
            row = tx.first(_LETTERS.where(messages.c.id == message_id))
            files = files_held_by(tx, MESSAGE, [message_id]).get(message_id, [])
        if row is not None:
            separator = f"From {row.sender} {to_datetime(row.sent_at).ctime()}\n".encode()
            text = _as_email(store, row, files).as_bytes()
            yield separator + _LOOKS_LIKE_A_SEPARATOR.sub(b">", text) + b"\n"


def _as_email(store: BlobStore, row: Row, files: Sequence[File]) -> EmailMessage:
    email = EmailMessage(_POLICY)
    email["From"] = _mailbox(row.sender, row.sender_name)
    members = ROSTER.validate_json(row.roster).members()
    email["To"] = [_mailbox(one) for one in members if one != row.sender]
    email["Subject"] = _one_line(row.subject)
    email["Date"] = format_datetime(to_datetime(row.sent_at))
    email["Message-ID"] = f"<{row.federation_id}@{row.origin}>"
    email["References"] = f"<{row.thread}@thread.invalid>"
    email.set_content(row.body)
    if row.body_html:
        email.add_alternative(row.body_html, subtype="html")
    for file in files:
        content = b"".join(store.read(file.key, 0, file.size))
        kind, _, subtype = file.media_type.partition("/")
        if kind in ("multipart", "message"):  # those may not be base64
            kind, subtype = "application", "octet-stream"
        email.add_attachment(content, kind, subtype, filename=_one_line(file.name))
    return email


def _mailbox(address: str, name: str = "") -> Address:
    return Address(_one_line(name), *_one_line(address).split("@"))


def _one_line(text: str) -> str:
    """The library decodes what looks like an encoded word, and one can hold a line break."""
    return " ".join(text.split()).replace("=?", "= ?")
