"""The invitation: sent once, and again only on request (8.2)."""

from sqlalchemy import func, select

from threadpost.accounts.client import Client
from threadpost.accounts.emails import send_email
from threadpost.accounts.links import new_link, read_link, use_link, withdraw_links
from threadpost.core.clock import DAY, HOUR
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Transaction
from threadpost.protocol.registrar import hash_of
from threadpost.registrar.mailboxes import Mailbox, find_mailboxes, find_waiting, save_mailbox
from threadpost.registrar.opt_out import opt_out_hashes
from threadpost.registrar.purposes import INVITATION, OPT_OUT
from threadpost.registrar.schemas import Invitation
from threadpost.registrar.tables import mailboxes
from threadpost.signup.quotas import inbox_of
from threadpost.threads.tables import views

_LIFETIME = 30 * DAY
_OPT_OUT_LIFETIME = 3650 * DAY


def invite(tx: Transaction, mailbox: Mailbox, inviter: str) -> None:
    """Any earlier invitation stops working, since it may have fallen into other hands."""
    mailbox.inviter = inviter
    save_mailbox(tx, mailbox)
    withdraw_links(tx, mailbox.account_id, INVITATION)
    link = new_link(tx, INVITATION, _LIFETIME, mailbox.account_id)
    about = {"hashes": opt_out_hashes(mailbox.real_email)}
    opt_out = new_link(tx, OPT_OUT, _OPT_OUT_LIFETIME, about=about)
    send_email(tx, mailbox.real_email, "invitation", inviter=inviter, link=link, opt_out=opt_out)


def invite_again(tx: Transaction, real_email: str, client: Client) -> None:
    """It is counted and answered alike whether or not any mail is waiting."""
    inbox, what = hash_of(inbox_of(real_email)), "requests for an invitation"
    spend(
        tx,
        [
            Limit(f"invite from {client.network}", 100, HOUR, what),
            Limit(f"invite in a day {inbox}", 3, DAY, what),
            Limit(f"invite in a month {inbox}", 10, 30 * DAY, what),
        ],
    )
    mailbox = find_waiting(tx, hash_of(real_email))
    if mailbox and mailbox.inviter:
        invite(tx, mailbox, mailbox.inviter)


def inspect_invitation(tx: Transaction, token: str) -> Invitation:
    mailbox = _mailbox_of(tx, token, lock=False)
    threads = tx.scalar(select(func.count()).where(views.c.account_id == mailbox.account_id))
    return Invitation(
        real_email=mailbox.real_email,
        address=mailbox.address,
        inviter=str(mailbox.inviter),
        thread_count=threads,
    )


def use_invitation(tx: Transaction, token: str) -> Mailbox:
    """The mailbox is waiting: whatever ends its wait holds this lock, and withdraws the link."""
    mailbox = _mailbox_of(tx, token, lock=True)
    use_link(tx, token, INVITATION)
    return mailbox


def _mailbox_of(tx: Transaction, token: str, *, lock: bool) -> Mailbox:
    account_id = read_link(tx, token, INVITATION).account_id
    return find_mailboxes(tx, mailboxes.c.account_id == account_id, lock=lock)[0]
