"""Accepting a peer's chat messages, and its word that someone has read ours."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select

from threadpost.chat.direct import Directs
from threadpost.chat.marks import Mark, advance
from threadpost.core.transaction import Transaction
from threadpost.peers.inbound import Arrival
from threadpost.protocol.answers import refusal
from threadpost.protocol.chat import AboutChat, ChatEnvelope, ChatReadEnvelope
from threadpost.protocol.order import Key
from threadpost.threads.conversation import CHAT, Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.receive import ThreadReceiver
from threadpost.threads.tables import messages

_MESSAGE = (
    select(messages.c.second)
    .where(messages.c.thread_id == bindparam("thread"), messages.c.federation_id == bindparam("id"))
    .order_by(messages.c.origin != bindparam("own"))
)


class _Chats:
    """The chats that some envelopes name: a group by its id, and a direct chat by its pair."""

    def __init__(self, ledger: Ledger, envelopes: Sequence[AboutChat]) -> None:
        self._ledger, self.directs = ledger, Directs(ledger)
        pairs = [pair for envelope in envelopes if (pair := envelope.pair)]
        self.opened = self.directs.open(pairs, (one.chat.federation_id for one in envelopes))

    def find(self, envelope: AboutChat) -> Conversation | None:
        if pair := envelope.pair:
            return self.directs.find(pair)
        found = self._ledger.conversations.get(envelope.chat.federation_id)
        if found and (found.kind != CHAT or found in self.directs):
            raise _stranger(envelope)
        return found


def _stranger(envelope: AboutChat) -> Exception:
    return refusal("not_a_member", f"{envelope.author} is not in this chat.")


class ChatReceiver(ThreadReceiver):
    kind = CHAT

    def open(self, envelopes: Sequence[ChatEnvelope]) -> list[Conversation]:
        self._chats = _Chats(self.ledger, envelopes)
        return self._chats.opened

    def find(self, envelope: ChatEnvelope) -> Conversation | None:
        found = self._chats.find(envelope)
        return None if found and _begins_anew(found, envelope) else found

    def start(self, envelope: ChatEnvelope) -> Conversation:
        if pair := envelope.pair:
            return self._chats.directs.start(pair, envelope.chat.federation_id)
        return self.ledger.start(envelope.chat.federation_id, CHAT, "")

    def receive(self, arrival: Arrival[Any]) -> dict[str, str]:
        unknown = super().receive(arrival)
        chat, wire = self._chats.find(arrival.envelope), arrival.envelope.chat
        assert chat is not None
        if wire.type == "direct":
            self._chats.directs.settle_id(chat, wire.federation_id)
        elif not chat.subject:  # new, or erased while nobody here held it
            chat.subject = wire.name
            self.ledger.touch(chat)
        return unknown

    def save(self) -> None:
        super().save()
        self._chats.directs.save()


def _begins_anew(chat: Conversation, envelope: ChatEnvelope) -> bool:
    """Whether it was written to a direct chat after that was closed."""
    message = envelope.message
    key = Key.of(message.sent_at, message.federation_id, envelope.origin_domain)
    return envelope.is_first and any(left < key for left in chat.roster.former().values())


class ReadReceiver:
    def __init__(self, tx: Transaction, arrivals: Sequence[Arrival[ChatReadEnvelope]]) -> None:
        self._ledger = Ledger(tx)
        self._chats = _Chats(self._ledger, [arrival.envelope for arrival in arrivals])

    def receive(self, arrival: Arrival[ChatReadEnvelope]) -> dict[str, str]:
        tx, read = self._ledger.tx, arrival.envelope.read
        chat, own = self._chats.find(arrival.envelope), tx.settings.domain
        if chat is None or chat.roster.state_of(read.reader_email) is None:
            raise _stranger(arrival.envelope)
        second = tx.scalar(_MESSAGE, thread=chat.id, id=read.up_to, own=own)
        if second is None:
            raise refusal("too_early", "read.up_to: that message has not arrived here.")
        mark = Mark(chat.id, own, read.reader_email, None, second, read.up_to, read.read_at)
        advance(self._ledger, chat, mark)
        return {}

    def save(self) -> None:
        self._ledger.save()
