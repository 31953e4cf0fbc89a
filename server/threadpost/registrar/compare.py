"""One mailbox for each person, however many Registrars were asked at once.

Each Registrar commits its new mailbox first and asks its peers afterwards, until they answer. So of
two that raced, or were cut off from each other, at least one sees the other's. Both rank mailboxes
by `record_id`: the younger is merged into the older, like any other move.
"""

from collections.abc import Sequence

from threadpost.core.database import Database
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job
from threadpost.outbox.outcomes import DONE, Outcome
from threadpost.peers.directory import Directory
from threadpost.protocol.registrar import Canonical
from threadpost.registrar.announce import announce, call_peers_later
from threadpost.registrar.ask_peers import Word, ask_peer, first_binding, oldest_shadow
from threadpost.registrar.calls import PATIENCE_SECONDS
from threadpost.registrar.mailboxes import Mailbox, find_waiting
from threadpost.registrar.move import move_mailbox

COMPARE_MAILBOXES = "compare_mailboxes"


def compare_later(tx: Transaction, mailbox: Mailbox) -> None:
    peers = tx.settings.registrar_peers
    call_peers_later(tx, COMPARE_MAILBOXES, peers, {"hash": mailbox.hash}, mailbox.real_email)


async def compare(db: Database, directory: Directory, job: Job) -> Outcome:
    if job.peer not in db.settings.registrar_peers:
        return DONE
    word = await ask_peer(directory, job.lane, job.payload["hash"], PATIENCE_SECONDS)
    await db.write(give_way, job.payload["hash"], [word])
    return word.silence or DONE


def give_way(tx: Transaction, email_hash: str, words: Sequence[Word]) -> Canonical | None:
    """Where the mail of our waiting mailbox belongs, given what peers hold. None without one."""
    mailbox = find_waiting(tx, email_hash)
    if mailbox is None:
        return None
    rival = oldest_shadow(words)
    if bound := first_binding(words):
        move_mailbox(tx, mailbox, bound[1], told_by=bound[0])
    elif rival and rival[1].record_id < mailbox.record_id:
        move_mailbox(tx, mailbox, rival[1].destination, told_by=rival[0])
    else:
        younger = [word.peer for word in words if word.shadow]
        announce(tx, mailbox.real_email, mailbox.destination, younger)
    return mailbox.destination
