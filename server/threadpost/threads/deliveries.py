"""Keeping the delivery rule (5.6, rule 6) true.

Every message written here has one delivery to each Domain that is owed it. A new message gets its
own at once. When a roster changes, we look for older messages that now lack one: that is all there
is to giving a newcomer the history, or to following a mailbox that has moved.

A Domain shows a thread only to those whose invitation it holds (rule 5). So if the message that
added them fails for good, whatever follows would be accepted there and never seen. Once something
does follow, a stand-in goes out: that same message as a notice, with its change and no content.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import bindparam, select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, enqueue, envelope_job
from threadpost.protocol.delivery_rule import has_newcomer, is_owed, recipients
from threadpost.protocol.roster import Audience
from threadpost.threads.conversation import Conversation
from threadpost.threads.tables import deliveries, messages

DeliveryState = Literal["queued", "delayed", "held", "delivered", "failed"]
"""One that is `held` is for External addresses, and waits for them to be moved (8.2)."""


class Delivery(Struct):
    message_id: int
    destination: str
    state: DeliveryState
    recipients: list[str]
    error: str | None = None
    refused: dict[str, str] | None = None
    """The error of each recipient that the Destination does not have."""
    covered: list[str] | None = None
    """Set when nobody was there to take it: the roll call that it was meant for."""
    bounced: list[str] | None = None
    """The errors that its author has been told of."""


_SELECT = select(*(deliveries.c[name] for name in Delivery.__struct_fields__))
_OF_MESSAGES = Prepared(_SELECT.where(among(deliveries.c.message_id, "ids")))
_TO_PEERS = Prepared(
    _SELECT.where(among(deliveries.c.message_id, "ids"), among(deliveries.c.destination, "peers"))
)
_WRITTEN_HERE = (
    select(messages.c.id, messages.c.sender, messages.c.notice, messages.c.size)
    .add_columns(messages.c.federation_id, messages.c.author_id, messages.c.change)
    .add_columns(deliveries.c.state, deliveries.c.covered, deliveries.c.bounced)
    .outerjoin_from(
        messages,
        deliveries,
        (deliveries.c.message_id == messages.c.id)
        & (deliveries.c.destination == bindparam("peer")),
    )
    .where(
        messages.c.thread_id == bindparam("thread"),
        messages.c.origin == bindparam("own"),
        ~messages.c.erased,
        deliveries.c.state.is_(None) | deliveries.c.covered.is_not(None),
    )
    .order_by(messages.c.second, messages.c.federation_id)
)
_OWN_MESSAGE = select(
    *(messages.c[name] for name in ("id", "federation_id", "sender", "author_id", "change"))
).where(
    messages.c.thread_id == bindparam("thread"),
    messages.c.federation_id == bindparam("id"),
    messages.c.origin == bindparam("own"),
)


def find_deliveries(tx: Transaction, message_ids: list[int]) -> list[Delivery]:
    rows = tx.all(_OF_MESSAGES, ids=message_ids) if message_ids else []
    return [Delivery(*row) for row in rows]


def find_deliveries_of(tx: Transaction, jobs: Sequence[Job]) -> list[Delivery]:
    """One for each job. A message may have a hundred others, each with a lane of its own."""
    keys = [(job.payload["message"], str(job.peer)) for job in jobs]
    ids, peers = list({key for key, _ in keys}), list({peer for _, peer in keys})
    rows = tx.all(_TO_PEERS, ids=ids, peers=peers)
    found = {(row.message_id, row.destination): Delivery(*row) for row in rows}
    return [found[key] for key in keys]


class Dispatch:
    """The deliveries and jobs of one Ledger."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._new: list[Delivery] = []
        self._to_restore: dict[tuple[int, str], Conversation] = {}
        self.changed: list[Delivery] = []
        self.jobs: list[Job] = []

    def send(self, conversation: Conversation, message: Mapping[Any, Any]) -> list[Delivery]:
        """The deliveries of a row of `messages` that was just written."""
        made = []
        for domain, audience in conversation.roster.audiences().items():
            if domain == self._tx.settings.domain:
                if others := sorted(set(audience.members) - {message["sender"]}):
                    made.append(Delivery(message["id"], domain, "delivered", others))
            elif is_owed(audience, notice=message["notice"]):
                made.append(self._queue(conversation, message, domain, audience, history=False))
        self._new += made
        return made

    def restore(self, conversation: Conversation, domain: str) -> None:
        """On saving, give a Domain every message that it is owed and has no delivery of."""
        if domain != self._tx.settings.domain:
            self._to_restore[conversation.id, domain] = conversation

    def send_stand_ins(self, conversation: Conversation) -> None:
        """For the roster's lost invitations. Their deliveries stay failed."""
        roster, own = conversation.roster, self._tx.settings.domain
        audiences = roster.audiences()
        for domain, message_id in roster.lost_invitations:
            if domain in audiences:
                [row] = self._tx.all(_OWN_MESSAGE, thread=conversation.id, id=message_id, own=own)
                notice = {**row._mapping, "notice": True, "size": 0}
                self._queue(conversation, notice, domain, audiences[domain], history=True)
                self.jobs[-1].payload["stand_in"] = True
        roster.lost_invitations = []

    def save(self) -> None:
        self._write_deliveries()
        for (_, domain), conversation in self._to_restore.items():
            if audience := conversation.roster.audiences().get(domain):
                self._send_history(conversation, domain, audience)
        self._write_deliveries()
        enqueue(self._tx, self.jobs)

    def _write_deliveries(self) -> None:
        self._tx.insert(deliveries, [*map(asdict, self._new)])
        self._tx.update(deliveries, [*map(asdict, self.changed)])
        self._new, self.changed = [], []

    def _send_history(self, conversation: Conversation, domain: str, audience: Audience) -> None:
        own = self._tx.settings.domain
        for old in self._tx.all(_WRITTEN_HERE, thread=conversation.id, own=own, peer=domain):
            is_new = old.state is None
            if is_owed(audience, notice=old.notice) and (
                is_new or has_newcomer(conversation.roster, audience, old.covered)
            ):
                delivery = self._queue(conversation, old._mapping, domain, audience, history=True)
                delivery.bounced = old.bounced
                (self._new if is_new else self.changed).append(delivery)

    def _queue(
        self,
        conversation: Conversation,
        message: Mapping[Any, Any],
        domain: str,
        audience: Audience,
        *,
        history: bool,
    ) -> Delivery:
        named = recipients(audience, [])
        payload = {
            "thread": conversation.id,
            "message": message["id"],
            "thread_id": conversation.federation_id,
            "message_id": message["federation_id"],
            "author": message["author_id"],
            "recipients": named,
            "history": history,
            "notice": message["notice"],
            "invited": (message["change"] or {}).get("added", []) if message["notice"] else [],
        }
        sender, size = message["sender"], message["size"]
        self.jobs.append(envelope_job(self._tx, conversation.kind, domain, sender, payload, size))
        return Delivery(message["id"], domain, "queued", named)
