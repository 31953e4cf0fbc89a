"""Hearing no more (8.2). All that is kept is the hash of the address, and that for good."""

from sqlalchemy import select, text

from threadpost.accounts.links import read_link
from threadpost.accounts.real_email import clear_real_email
from threadpost.core.transaction import Transaction
from threadpost.protocol.answers import refusal
from threadpost.protocol.registrar import hash_of
from threadpost.registrar.mailboxes import Mailbox, find_waiting
from threadpost.registrar.move import end_wait
from threadpost.registrar.purposes import OPT_OUT
from threadpost.registrar.tables import opt_outs
from threadpost.signup.quotas import without_tag

_OPT_OUT = text("INSERT INTO opt_outs (hash) VALUES (:hash) ON CONFLICT DO NOTHING")


def opt_out_hashes(real_email: str) -> list[str]:
    """Its own comes first. Without the second, a sender could go on with another `+tag`."""
    return [hash_of(real_email), hash_of(without_tag(real_email))]


def opt_out(tx: Transaction, token: str) -> None:
    """The link is never used up, so that saying it twice is no error."""
    hashes = read_link(tx, token, OPT_OUT).about["hashes"]
    tx.execute_each(_OPT_OUT, [{"hash": one} for one in hashes])
    if mailbox := find_waiting(tx, hashes[0]):
        close_mailbox(tx, mailbox)


def close_mailbox(tx: Transaction, mailbox: Mailbox) -> None:
    mailbox.real_email = ""
    clear_real_email(tx, mailbox.account_id)
    end_wait(tx, mailbox, "closed")


def has_opted_out(tx: Transaction, hashes: list[str]) -> bool:
    return tx.first(select(opt_outs).where(opt_outs.c.hash.in_(hashes))) is not None


def check_not_opted_out(tx: Transaction, hashes: list[str], *, elsewhere: bool = False) -> None:
    if elsewhere or has_opted_out(tx, hashes):
        raise refusal("opted_out", "That address has asked to get no invitations.")
