"""External addresses in `recipients`, from an Origin that does not resolve them itself (8.2)."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from threadpost.core.addresses import daemon_of, domain_of
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.peers.budgets import registrable_domain
from threadpost.peers.directory import Directory
from threadpost.peers.inbound import Arrival
from threadpost.protocol.envelope import Envelope, MailEnvelope, MessageEnvelope
from threadpost.protocol.order import stamp
from threadpost.protocol.registrar import Canonical, move_of
from threadpost.registrar.resolve import resolve
from threadpost.threads.messages import Message
from threadpost.threads.receive import ThreadReceiver
from threadpost.threads.store import store

_AT_ONCE = 10


async def resolve_recipients(
    db: Database, directory: Directory, arrival: Arrival[Envelope]
) -> Arrival[Envelope]:
    """Leaves out those that cannot be invited. Raises `rate_limited` past the Origin's quota."""
    envelope = arrival.envelope
    external = sorted({one for one in envelope.recipients if domain_of(one) != db.settings.domain})
    if not (external and isinstance(envelope, MailEnvelope)):
        return arrival
    ask = partial(_resolve, db, directory, registrable_domain(envelope.origin_domain))
    found: list[Canonical | None] = []
    for start in range(0, len(external), _AT_ONCE):
        found += await asyncio.gather(*map(ask, external[start : start + _AT_ONCE]))
    pairs = zip(external, found, strict=True)
    return replace(arrival, resolved={address: where for address, where in pairs if where})


async def _resolve(
    db: Database, directory: Directory, asker: str, address: str
) -> Canonical | None:
    try:
        return await resolve(db, directory, address, asker)
    except Problem as problem:
        if problem.code in ("not_external", "opted_out"):
            return None
        raise


class MailReceiver(ThreadReceiver):
    def receive(self, arrival: Arrival[MessageEnvelope]) -> dict[str, str]:
        if not arrival.resolved:
            return super().receive(arrival)
        envelope, own = arrival.envelope, self.ledger.tx.settings.domain
        here = {one: it for one, it in arrival.resolved.items() if domain_of(it.canonical) == own}
        moved = dict.fromkeys(arrival.resolved.keys() - here.keys(), "moved")
        try:
            unknown = super().receive(replace(arrival, envelope=_readdress(envelope, here)))
        except Problem as problem:
            if problem.code != "no_recipients":
                raise
            return dict.fromkeys(envelope.recipients, "unknown_recipient") | moved
        self._move_for_origin(envelope, here)
        return unknown | moved

    def _move_for_origin(self, envelope: MessageEnvelope, here: Mapping[str, Canonical]) -> None:
        """Stores the notice that a sponsor with `resolve` would have sent. It goes nowhere."""
        conversation, origin = self.find(envelope), envelope.origin_domain
        assert conversation is not None
        roster = conversation.roster
        moves = {
            address: where
            for address, where in here.items()
            if roster.state_of(address) == "member"
            and (roster.may_refuse(origin, address) or not roster.state_of(where.canonical))
        }
        if moves:
            sent_at, key = stamp(self.ledger.tx.now, roster.greatest, origin)
            notice = Message(key, sent_at, daemon_of(origin), change=move_of(moves), notice=True)
            store(self.ledger, conversation, notice)


def _readdress(envelope: MessageEnvelope, here: Mapping[str, Canonical]) -> MessageEnvelope:
    """The members stay as the Origin knows them."""
    members = [*(envelope.membership.members or [envelope.author]), *envelope.recipients]
    thread = envelope.membership.model_copy(update={"members": list(dict.fromkeys(members))})
    recipients = [here[one].canonical if one in here else one for one in envelope.recipients]
    return envelope.model_copy(update={"thread": thread, "recipients": recipients})
