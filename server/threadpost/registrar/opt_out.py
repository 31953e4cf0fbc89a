"""Hearing no more (8.2). All that is kept is the hash of the address, and that for good."""

from sqlalchemy import select, text

from threadpost.accounts.links import read_link
from threadpost.accounts.real_email import clear_real_email
from threadpost.core.transaction import Transaction
from threadpost.protocol.answers import refusal
from threadpost.registrar.mailboxes import find_waiting
from threadpost.registrar.move import end_wait
from threadpost.registrar.purposes import OPT_OUT
from threadpost.registrar.tables import opt_outs

_OPT_OUT = text("INSERT INTO opt_outs (hash) VALUES (:hash) ON CONFLICT DO NOTHING")


def opt_out(tx: Transaction, token: str) -> None:
    """The link is never used up, so that saying it twice is no error."""
    email_hash = read_link(tx, token, OPT_OUT).about["hash"]
    tx.execute(_OPT_OUT, hash=email_hash)
    if mailbox := find_waiting(tx, email_hash):
        mailbox.real_email = ""
        clear_real_email(tx, mailbox.account_id)
        end_wait(tx, mailbox, "closed")


def check_not_opted_out(tx: Transaction, email_hash: str, *, elsewhere: bool = False) -> None:
    if elsewhere or tx.first(select(opt_outs).where(opt_outs.c.hash == email_hash)):
        raise refusal("opted_out", "That address has asked to get no invitations.")
