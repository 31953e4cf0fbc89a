"""Storing a message: the one path for what is written here and what arrives from a peer."""

from collections.abc import Mapping, Sequence

from threadpost.core.addresses import domain_of
from threadpost.files.holds import attach
from threadpost.protocol.order import Key
from threadpost.threads.conversation import Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.messages import MESSAGE, Message, word_notice
from threadpost.threads.readers import find_newcomers, show_to_readers

Snapshot = tuple[Sequence[str], Mapping[str, Key]]
"""A peer's `members` and `former`."""


def store(
    ledger: Ledger,
    conversation: Conversation,
    message: Message,
    snapshot: Snapshot = ((), {}),
    *,
    history: bool = False,
) -> None:
    """Also completes `message` with what only storing decides: its arrival, change and files."""
    before = conversation.roster.audiences()
    _update_roster(conversation, message, snapshot)
    newcomers = find_newcomers(ledger, conversation, message)
    if conversation.arrivals:
        added_to = set(map(domain_of, message.change.added))
        for domain, audience in conversation.roster.audiences().items():
            if domain in added_to or audience != before.get(domain):
                ledger.dispatch.restore(conversation, domain)
    if conversation.roster.lost_invitations:
        ledger.dispatch.send_stand_ins(conversation)
    ledger.touch(conversation)
    if message.change or not message.notice:
        append(ledger, conversation, message)
        show_to_readers(ledger, conversation, message, newcomers, history=history)
    else:  # nothing to show, but its snapshot may have changed the members
        for view in ledger.views[conversation.id].values():
            if view.is_member:
                ledger.tell(view.account_id, conversation, f"{conversation.face.noun}.updated")


def append(ledger: Ledger, conversation: Conversation, message: Message) -> None:
    """Add a message to its thread, without a thought for the roster or for anyone's view."""
    message.arrival = conversation.arrivals = conversation.arrivals + 1
    message.files = attach(ledger.tx, message.files, MESSAGE, message.id)
    conversation.summary.add(message)
    ledger.new_messages.append(message.row(conversation.id))
    ledger.touch(conversation)


def _update_roster(conversation: Conversation, message: Message, snapshot: Snapshot) -> None:
    roster = conversation.roster
    roster.fill_in(*snapshot)
    message.change = roster.apply(message.sender, message.key, message.change)
    if message.sender_name and message.sender in roster.entries:
        entry = roster.entries[message.sender]
        if message.key == roster.greatest or not entry.name:
            entry.name = message.sender_name
    if message.notice:
        message.body, message.body_html = word_notice(message.sender, message.change), None
        message.files = ()
