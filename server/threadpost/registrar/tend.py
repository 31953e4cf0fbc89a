"""Bringing one thread into line with the state of a mailbox that is on it.

This runs when a thread reaches a mailbox, and when a mailbox stops waiting. So it does not matter
which of the two came first.
"""

from collections.abc import Sequence

from sqlalchemy import select

from threadpost.core.addresses import is_daemon
from threadpost.core.transaction import Transaction
from threadpost.outbox.outcomes import Report
from threadpost.protocol.roster import Change
from threadpost.registrar.invitations import invite
from threadpost.registrar.mailboxes import Mailbox, find_mailboxes
from threadpost.registrar.opt_out import close_mailbox, has_opted_out, opt_out_hashes
from threadpost.registrar.tables import mailboxes
from threadpost.threads.conversation import MAIL, Conversation
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.tables import messages
from threadpost.threads.write import write


def tend(tx: Transaction, reports: Sequence[Report]) -> None:
    pairs = dict.fromkeys((job.payload["thread"], job.payload["mailbox"]) for job, _ in reports)
    named = mailboxes.c.address.in_([address for _, address in pairs])
    kept = {one.address: one for one in find_mailboxes(tx, named, lock=True)}
    with open_ledger(tx) as ledger:
        opened = {one.id: one for one in ledger.open_rows(thread for thread, _ in pairs)}
        for thread, address in pairs:
            if address in kept and opened[thread].roster.state_of(address) == "member":
                _tend(ledger, opened[thread], kept[address])


def _tend(ledger: Ledger, conversation: Conversation, mailbox: Mailbox) -> None:
    if mailbox.state != "waiting":
        if change := _change_owed(ledger.tx, conversation, mailbox):
            write(ledger, conversation, ledger.people[mailbox.address], None, change)
    elif mailbox.inviter is None and (inviter := _find_inviter(ledger.tx, conversation, mailbox)):
        if has_opted_out(ledger.tx, opt_out_hashes(mailbox.real_email)):  # under another tag
            close_mailbox(ledger.tx, mailbox)
        else:
            invite(ledger.tx, mailbox, inviter)


def _change_owed(tx: Transaction, conversation: Conversation, mailbox: Mailbox) -> Change | None:
    own, new = mailbox.address, mailbox.moved_to
    if mailbox.state == "opened":
        return Change(added=(own,)) if conversation.roster.entries[own].is_waiting else None
    if conversation.kind != MAIL:
        return None
    if new is None or mailbox.told_by not in (None, *tx.settings.registrar_peers):
        return Change(left=(own,))
    waiting = (new,) if mailbox.state == "merged" else ()
    return Change(added=(new,), left=(own,), moved=((own, new),), waiting=waiting)


def _find_inviter(tx: Transaction, conversation: Conversation, mailbox: Mailbox) -> str | None:
    """Who added the person or, while that has yet to arrive, wrote first, if anyone has."""
    if not conversation.summary.message_count:
        return None
    said = select(messages.c.sender, messages.c.change, messages.c.notice)
    said = said.where(messages.c.thread_id == conversation.id).order_by(messages.c.second)
    rows = [row for row in tx.all(said) if not is_daemon(row.sender)]
    names = {mailbox.real_email, mailbox.address}
    for row in rows:
        if row.change and "moved" not in row.change and names & {*row.change.get("added", ())}:
            return str(row.sender)
    return next((row.sender for row in rows if not row.notice), None)
