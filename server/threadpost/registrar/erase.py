"""Erasing waiting mail: soon after an opt-out, and 90 days after a move (8.5).

The mailbox itself stays, so that a thread which adds its address later is still sent on.
"""

from sqlalchemy import exists, select

from threadpost.accounts.people import PERSON, Person
from threadpost.accounts.tables import accounts
from threadpost.core.transaction import Transaction
from threadpost.mailbox.delete import delete_some
from threadpost.outbox.tables import jobs
from threadpost.registrar.move import KEPT_FOR
from threadpost.registrar.tables import mailboxes
from threadpost.threads.guests import TEND_MAILBOX
from threadpost.threads.tables import views

_AT_ONCE = 100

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
