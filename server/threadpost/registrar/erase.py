"""Erasing waiting mail: soon after an opt-out, 90 days after a move, or after a silent year (8.5).

The mailbox itself stays, so that a thread which adds its address later is still sent on.
"""

from sqlalchemy import exists, select

from threadpost.accounts.people import PERSON, Person
from threadpost.accounts.tables import accounts
from threadpost.core.clock import DAY
from threadpost.core.transaction import Transaction
from threadpost.mailbox.delete import delete_some, drop_seats
from threadpost.mailbox.seats import seats_still_held
from threadpost.outbox.tables import jobs
from threadpost.registrar.mailboxes import Mailbox, find_mailboxes, save_mailbox
from threadpost.registrar.move import KEPT_FOR
from threadpost.registrar.tables import mailboxes
from threadpost.threads.guests import TEND_MAILBOX
from threadpost.threads.ledger import Ledger
from threadpost.threads.tables import views

_AT_ONCE = 100
_WAITS_FOR = 365 * DAY

_is_being_tended = exists().where(
    jobs.c.lane == TEND_MAILBOX, jobs.c.finished_at.is_(None), jobs.c.address == accounts.c.address
)
_HOLDING = (
    select(*PERSON)
    .join_from(mailboxes, accounts)
    .where(exists().where(views.c.account_id == accounts.c.id), ~_is_being_tended)
    .limit(_AT_ONCE)
)


def erase_abandoned_mail(tx: Transaction) -> None:
    is_over = (mailboxes.c.state == "closed") | (mailboxes.c.moved_at < tx.now - KEPT_FOR)
    for row in tx.all(_HOLDING.where(is_over)):
        delete_some(tx, Person(*row), None)


def erase_unclaimed_mail(tx: Transaction) -> None:
    """Thread by thread, or one sender could keep everyone's mail for the address's next owner."""
    is_waiting = mailboxes.c.state == "waiting"
    silent = select(views.c.account_id, views.c.thread_id).where(
        views.c.account_id.in_(select(mailboxes.c.account_id).where(is_waiting)),
        views.c.active_at < tx.now - _WAITS_FOR,
    )
    rows = tx.all(silent.limit(_AT_ONCE))
    holding = mailboxes.c.account_id.in_({row.account_id for row in rows})
    for mailbox in find_mailboxes(tx, holding, is_waiting, lock=True):
        _leave(tx, mailbox, [row.thread_id for row in rows if row.account_id == mailbox.account_id])


def _leave(tx: Transaction, mailbox: Mailbox, thread_ids: list[int]) -> None:
    ledger, guest = Ledger(tx), Person(mailbox.account_id, mailbox.address, "")
    seats = seats_still_held(ledger, guest.id, thread_ids)
    drop_seats(ledger, guest, [one for one in seats if one.view.active_at < tx.now - _WAITS_FOR])
    if not tx.scalar(select(exists().where(views.c.account_id == guest.id))):
        mailbox.inviter = None  # so the next message brings an invitation
        save_mailbox(tx, mailbox)
