"""The mailboxes that a Registrar keeps for External addresses."""

import secrets
from dataclasses import asdict, dataclass
from typing import Literal

from sqlalchemy import ColumnElement, select

from threadpost.accounts.create import create_account
from threadpost.accounts.schemas import NewAccount
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.protocol.registrar import Canonical, hash_of
from threadpost.registrar.tables import mailboxes
from threadpost.threads.guests import GUEST_PREFIX

MailboxState = Literal["waiting", "opened", "moved", "merged", "closed"]
"""Its owner has `opened` it with a password, `moved` it to an account, or `closed` it by opting
out. One that is `merged` gave way to a peer's older waiting mailbox."""


@dataclass(slots=True)
class Mailbox:
    account_id: int
    address: str
    real_email: str
    hash: str
    record_id: str
    """A version 7 UUID. Of two mailboxes for one person, the one with the lower id stays."""
    state: MailboxState = "waiting"
    inviter: str | None = None
    """Whom its invitation names. None until that is sent."""
    moved_to: str | None = None
    told_by: str | None = None
    """The peer Registrar on whose word it was moved."""
    moved_at: int | None = None

    @property
    def destination(self) -> Canonical:
        """Where its mail belongs now."""
        is_waiting = self.state in ("waiting", "merged")
        return Canonical(canonical=self.moved_to or self.address, waiting=is_waiting)


def new_mailbox(tx: Transaction, real_email: str) -> Mailbox:
    address = f"{GUEST_PREFIX}{secrets.token_hex(6)}@{tx.settings.domain}"
    new = NewAccount(address=address, real_email=real_email)
    account = create_account(tx, new, None, "waiting")
    mailbox = Mailbox(account.id, address, real_email, hash_of(real_email), new_uuid(tx.now))
    tx.insert(mailboxes, [asdict(mailbox)])
    return mailbox


def save_mailbox(tx: Transaction, mailbox: Mailbox) -> None:
    tx.update(mailboxes, [asdict(mailbox)])


def find_mailboxes(tx: Transaction, *which: ColumnElement[bool], lock: bool) -> list[Mailbox]:
    """A mailbox is locked before its threads."""
    query = select(mailboxes).where(*which).order_by(mailboxes.c.account_id)
    return [Mailbox(*row) for row in tx.all(query.with_for_update() if lock else query)]


def find_waiting(tx: Transaction, email_hash: str, *, lock: bool = True) -> Mailbox | None:
    which = mailboxes.c.hash == email_hash, mailboxes.c.state == "waiting"
    return next(iter(find_mailboxes(tx, *which, lock=lock)), None)
