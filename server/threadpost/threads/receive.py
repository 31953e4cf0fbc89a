"""Accepting a peer's message onto a thread, or refusing it (5.6, 6.3)."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from sqlalchemy import select

from threadpost.core.addresses import domain_of, is_daemon
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.peers.inbound import Arrival
from threadpost.protocol.answers import refusal
from threadpost.protocol.envelope import MailEnvelope, MessageEnvelope
from threadpost.protocol.order import MOST_AHEAD, Key
from threadpost.protocol.roster import Change, Roster
from threadpost.threads.conversation import MAIL, Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.messages import Message
from threadpost.threads.store import store
from threadpost.threads.tables import messages

MAX_ROSTER = 10_000
"""Everyone who was ever on a thread. Only a peer that means harm gets near it."""

_HELD = Prepared(
    select(messages.c.thread_id, messages.c.federation_id, messages.c.origin).where(
        among(messages.c.thread_id, "threads"), among(messages.c.federation_id, "ids")
    )
)


class ThreadReceiver:
    """Mail. Another kind of conversation overrides `kind`, `find` and `start`."""

    kind = MAIL

    def __init__(self, tx: Transaction, arrivals: Sequence[Arrival[MessageEnvelope]]) -> None:
        self.ledger = Ledger(tx)
        envelopes = [arrival.envelope for arrival in arrivals]
        known = [conversation.id for conversation in self.open(envelopes)]
        self.ledger.expect(
            (envelope.author for envelope in envelopes),
            (address for envelope in envelopes for address in envelope.recipients),
        )
        self._origins: dict[tuple[int, str], set[str]] = {}
        ids = [envelope.message.federation_id for envelope in envelopes]
        for row in tx.all(_HELD, threads=known, ids=ids) if known else ():
            self._origins.setdefault((row.thread_id, row.federation_id), set()).add(row.origin)

    def open(self, envelopes: Sequence[Any]) -> list[Conversation]:
        return self.ledger.open(envelope.membership.federation_id for envelope in envelopes)

    def find(self, envelope: Any) -> Conversation | None:
        return self.ledger.conversations.get(envelope.membership.federation_id)

    def start(self, envelope: Any) -> Conversation:
        assert isinstance(envelope, MailEnvelope)
        return self.ledger.start(envelope.thread.federation_id, MAIL, envelope.thread.subject)

    def receive(self, arrival: Arrival[MessageEnvelope]) -> dict[str, str]:
        envelope = arrival.envelope
        conversation = self.find(envelope)
        if conversation is None or not self._holds(conversation, envelope):
            message = _read_message(arrival, conversation.roster if conversation else Roster())
            self._check(conversation, envelope, message)
            conversation = conversation or self.start(envelope)
            self._store(conversation, envelope, message)
        unknown = [one for one in envelope.recipients if not self._has(conversation, one)]
        return dict.fromkeys(unknown, "unknown_recipient")

    def save(self) -> None:
        self.ledger.save()

    def _holds(self, conversation: Conversation, envelope: MessageEnvelope) -> bool:
        origins = self._origins.get((conversation.id, envelope.message.federation_id), ())
        return envelope.origin_domain in origins

    def _check(
        self, conversation: Conversation | None, envelope: MessageEnvelope, message: Message
    ) -> None:
        if conversation is not None:
            roster = conversation.roster
            is_admitted = roster.admits(message.sender, message.key, message.change)
            if conversation.kind != self.kind or not is_admitted:
                raise refusal("not_a_member", f"{message.sender} is not on this thread.")
            if len(roster.entries) >= MAX_ROSTER and _names_strangers(envelope, roster):
                raise refusal("schema_violation", f"thread: has had {MAX_ROSTER} addresses.")
        latest = max([message.sent_at, *(one.sent_at for one in envelope.membership.former)])
        if latest > self.ledger.tx.now + MOST_AHEAD:
            raise refusal("too_early", "sent_at is more than 15 minutes ahead of our clock.")
        if conversation is None and not any(self.ledger.people[one] for one in envelope.recipients):
            raise refusal("no_recipients", "None of the recipients exists.")

    def _store(
        self, conversation: Conversation, envelope: MessageEnvelope, message: Message
    ) -> None:
        origins = self._origins.setdefault((conversation.id, message.key.federation_id), set())
        message.shares_id = bool(origins)
        origins.add(message.key.domain)
        snapshot = _members(envelope), envelope.membership.former_keys
        views = self.ledger.views[conversation.id]
        was_unheld = not views
        store(self.ledger, conversation, message, snapshot, history=envelope.message.history)
        if was_unheld and views and isinstance(envelope, MailEnvelope):
            # If everyone here had deleted it, its subject was erased.
            conversation.subject = conversation.subject or envelope.thread.subject

    def _has(self, conversation: Conversation, address: str) -> bool:
        """An account that was made after its address was added is not the one that was meant."""
        person, entry = self.ledger.people[address], conversation.roster.entries.get(address)
        if person is None:
            return False
        was_added = entry is not None and entry.added is not None and entry.state != "left"
        return not was_added or person.id in self.ledger.views[conversation.id]


def _members(envelope: MessageEnvelope) -> list[str]:
    listed = envelope.membership.members
    everyone = [envelope.author, *envelope.recipients] if listed is None else listed
    return [address for address in everyone if not is_daemon(address)]


def _names_strangers(envelope: MessageEnvelope, roster: Roster) -> bool:
    change, former = envelope.membership.change, envelope.membership.former_keys
    named = {*_members(envelope), *former, *change.added, *change.left, *change.refused}
    return not named <= roster.entries.keys()


def _read_change(arrival: Arrival[MessageEnvelope], roster: Roster) -> Change:
    """A first message adds everyone, and a peer without `roster` adds by listing (rule 2)."""
    envelope = arrival.envelope
    change = envelope.membership.change
    if envelope.membership.added is not None or is_daemon(envelope.author):
        return change
    if arrival.peer.descriptor.offers("roster") and not envelope.is_first:
        return change
    listed = dict.fromkeys([envelope.author] * envelope.is_first + _members(envelope))
    departing = {*change.left, *change.refused}
    return replace(
        change, added=roster.never_changed(one for one in listed if one not in departing)
    )


def _read_message(arrival: Arrival[MessageEnvelope], roster: Roster) -> Message:
    wire = arrival.envelope.message
    return Message(
        Key.of(wire.sent_at, wire.federation_id, domain_of(wire.sender_email)),
        wire.sent_at,
        wire.sender_email,
        wire.sender_name or "",
        wire.body,
        arrival.html[0],
        arrival.files,
        _read_change(arrival, roster),
        notice=wire.notice or is_daemon(wire.sender_email),
    )
