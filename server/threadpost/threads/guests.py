"""Telling the Registrar that one of the mailboxes which it keeps has been written to (8.2, 8.5)."""

from threadpost.outbox.jobs import Job
from threadpost.threads.conversation import Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.messages import Message

GUEST_PREFIX = "guest-"
"""Begins each such mailbox's address, so that mail for anyone else costs no query."""
TEND_MAILBOX = "tend_mailbox"
"""The kind of job, and its lane."""


def tend_job(thread: int, federation_id: str, address: str) -> Job:
    payload = {"thread": thread, "thread_id": federation_id, "mailbox": address}
    return Job(TEND_MAILBOX, TEND_MAILBOX, payload, address=address)


def tend_later(ledger: Ledger, conversation: Conversation, message: Message, address: str) -> None:
    if address in message.change.added or conversation.roster.entries[address].is_waiting:
        ledger.dispatch.jobs.append(tend_job(conversation.id, conversation.federation_id, address))
