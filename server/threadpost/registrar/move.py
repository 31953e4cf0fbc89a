"""Ending a mailbox's wait (8.5). Its threads follow one by one, in `tend`."""

from sqlalchemy import select

from threadpost.accounts.emails import send_email
from threadpost.accounts.links import new_link, withdraw_links
from threadpost.core.clock import DAY
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import enqueue
from threadpost.protocol.registrar import Canonical
from threadpost.registrar.mailboxes import Mailbox, MailboxState, find_mailboxes, save_mailbox
from threadpost.registrar.purposes import CLAIM, DOWNLOAD, INVITATION
from threadpost.registrar.tables import mailboxes
from threadpost.threads.guests import tend_job
from threadpost.threads.tables import threads, views

KEPT_FOR = 90 * DAY


def move_unclaimed(
    tx: Transaction, email_hash: str, where: Canonical, told_by: str | None = None
) -> None:
    """A merged mailbox moves too, since it may hold mail that its author can no longer send."""
    states = ["waiting"] if where.waiting else ["waiting", "merged"]
    which = mailboxes.c.hash == email_hash, mailboxes.c.state.in_(states)
    for mailbox in find_mailboxes(tx, *which, lock=True):
        move_mailbox(tx, mailbox, where, told_by)


def move_mailbox(tx: Transaction, mailbox: Mailbox, where: Canonical, told_by: str | None) -> None:
    if where.canonical == mailbox.address:
        return
    mailbox.moved_to, mailbox.told_by, mailbox.moved_at = where.canonical, told_by, tx.now
    held_mail = end_wait(tx, mailbox, "merged" if where.waiting else "moved")
    if held_mail and not where.waiting:
        link = new_link(tx, DOWNLOAD, KEPT_FOR, mailbox.account_id)
        send_email(tx, mailbox.real_email, "mailbox_moved", address=where.canonical, link=link)


def end_wait(tx: Transaction, mailbox: Mailbox, state: MailboxState) -> bool:
    """Returns whether the mailbox is on any thread."""
    mailbox.state = state
    save_mailbox(tx, mailbox)
    withdraw_links(tx, mailbox.account_id, INVITATION, CLAIM)
    held = select(threads.c.id, threads.c.federation_id).join_from(views, threads)
    rows = tx.all(held.where(views.c.account_id == mailbox.account_id))
    enqueue(tx, [tend_job(row.id, row.federation_id, mailbox.address) for row in rows])
    return bool(rows)
