"""The checks of 6.3 that need the database, and the commit that a 202 stands for."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import select

from threadpost.core.errors import Problem
from threadpost.core.prepared import Prepared
from threadpost.core.rates import Limit, Meter
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.federation.nonces import use_nonce
from threadpost.federation.tables import receipts
from threadpost.federation.unpack import Unpacked
from threadpost.files.holds import release_unattached
from threadpost.peers.budgets import limits_of
from threadpost.peers.inbound import Receiver
from threadpost.protocol.answers import Answer, accepted, refused

_RECEIPTS = Prepared(select(receipts).where(among(receipts.c.envelope_id, "ids")))


class Post(NamedTuple):
    """One signed request."""

    sender: str
    nonce: str
    items: Sequence[Unpacked | Answer]


def accept_all(tx: Transaction, posts: list[Post]) -> list[list[Answer] | Answer]:
    """For each request, an answer to each envelope, or the refusal of the whole."""
    replays = [_find_replay(tx, post) for post in posts]
    fresh = [post for post, replay in zip(posts, replays, strict=True) if replay is None]
    answers = iter(_Desk(tx, _unpacked(fresh)).answer_all())
    results: list[list[Answer] | Answer] = [
        replay or [one if isinstance(one, Answer) else next(answers) for one in post.items]
        for post, replay in zip(posts, replays, strict=True)
    ]
    release_unattached(tx, [file for one in _unpacked(posts) for file in one.arrival.files])
    return results


def _unpacked(posts: list[Post]) -> list[Unpacked]:
    return [item for post in posts for item in post.items if isinstance(item, Unpacked)]


def _find_replay(tx: Transaction, post: Post) -> Answer | None:
    try:
        use_nonce(tx, post.sender, post.nonce)
    except Problem as replay:
        return refused(replay)
    return None


class _Desk:
    """Answers the envelopes of one transaction."""

    def __init__(self, tx: Transaction, items: list[Unpacked]) -> None:
        self._tx = tx
        self._items = items
        self._meter = Meter(tx, (limit for item in items for limit in self._limits(item)))
        known = tx.all(_RECEIPTS, ids=[item.arrival.envelope.envelope_id for item in items])
        self._receipts = {(row.origin, row.envelope_id): row.refused or {} for row in known}
        self._new_receipts: list[dict[str, Any]] = []

    def answer_all(self) -> list[Answer]:
        """Kind by kind, since each receiver takes its own locks and saves once."""
        answers: dict[int, Answer] = {}
        for kind in dict.fromkeys(item.kind for item in self._items):
            some = {place: item for place, item in enumerate(self._items) if item.kind is kind}
            receiver = kind.receiver(self._tx, [item.arrival for item in some.values()])
            answers |= {place: self._answer(receiver, item) for place, item in some.items()}
            receiver.save()
        self._meter.save()
        self._tx.insert(receipts, self._new_receipts)
        return [answers[place] for place in range(len(self._items))]

    def _answer(self, receiver: Receiver, item: Unpacked) -> Answer:
        """Repeats and refusals cost a peer nothing of its rate."""
        origin, envelope_id = item.arrival.peer.domain, item.arrival.envelope.envelope_id
        if (origin, envelope_id) not in self._receipts:
            limits = self._limits(item)
            try:
                self._meter.check(limits)
                unknown = self._receipts[origin, envelope_id] = receiver.receive(item.arrival)
            except Problem as problem:
                return refused(problem)
            self._meter.count(limits)
            receipt = {"origin": origin, "envelope_id": envelope_id, "refused": unknown or None}
            self._new_receipts.append(receipt | {"at": self._tx.now})
        return accepted(envelope_id, self._receipts[origin, envelope_id])

    def _limits(self, item: Unpacked) -> list[Limit]:
        return limits_of(item.arrival.peer, item.kind.budget, self._tx.settings)
