"""Posting envelopes to a peer: in batches where it takes them (6.6), else one by one."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import structlog

from threadpost.outbox.outcomes import Outcome, Verdict
from threadpost.peers.client import PeerClient, Unreachable
from threadpost.peers.judge import judge, judge_reply, judge_silence
from threadpost.peers.parcels import Parcel
from threadpost.protocol.descriptor import BATCH_PATH, INBOUND_PATH, Descriptor
from threadpost.protocol.signature import Piece

log = structlog.get_logger()

_THREADS_AT_ONCE = 16
_MOST_SUSPECTS = 3
_BATCH_START, _BATCH_END = b'{"envelopes":[', b"]}"


class Sealed(NamedTuple):
    parcel: Parcel
    body: list[Piece]

    @property
    def size(self) -> int:
        return sum(map(len, self.body))

    @property
    def version(self) -> str:
        return str(self.parcel.envelope["version"])


class Trip:
    """The requests of one turn. Once the peer is down or says to slow down, no more are made.

    A 502, 503 or 504 says that the peer is down, but one envelope can also cause it, every time.
    So one that failed before, and fails again while the peer takes others, backs off alone.
    """

    def __init__(self, client: PeerClient, domain: str, *, is_taking: bool) -> None:
        self._client = client
        self._domain = domain
        self._outcomes: dict[int, Outcome] = {}
        self._suspects_left = _MOST_SUSPECTS
        self.stop: Outcome | None = None
        self.is_taking = is_taking
        """Whether the peer has accepted something since it last stopped us."""

    def note(self, parcel: Parcel, outcome: Outcome) -> None:
        self._outcomes[parcel.job.id] = outcome
        if outcome.stops_lane:
            self.stop = outcome
        if outcome.stops_lane or outcome.verdict is Verdict.DONE:
            self.is_taking = self.stop is None

    def outcome_of(self, parcel: Parcel) -> Outcome:
        outcome = self._outcomes.get(parcel.job.id) or self.stop
        assert outcome is not None
        return outcome

    async def send(self, descriptor: Descriptor, sealed: list[Sealed]) -> None:
        if not descriptor.offers("batch"):
            await self._send_singly(sealed)
            return
        for batch in _batches(sealed, descriptor.max_envelope_bytes):
            # What spoils a whole batch may be one envelope, which must not hold up the others.
            if self.stop is None and (len(batch) == 1 or not await self._send_batch(batch)):
                await self._send_singly(batch)

    async def _send_batch(self, batch: list[Sealed]) -> bool:
        """Whether the answer settles each envelope."""
        pieces = [piece for one in batch for piece in (b",", *one.body)]
        body = [_BATCH_START, *pieces[1:], _BATCH_END]
        try:
            reply = await self._client.post(self._domain, BATCH_PATH, batch[0].version, *body)
        except OSError:
            return False
        outcomes = _read_results(reply.json()) if reply.status == 200 else []
        if len(outcomes) != len(batch):
            whole = judge_reply(reply)
            is_about_all = whole.stops_lane or whole.error == "stale_request"
            if not is_about_all or any(self._is_suspect(one, whole) for one in batch):
                return False
            outcomes = [whole] * len(batch)
        for one, outcome in zip(batch, outcomes, strict=True):
            self.note(one.parcel, outcome)
        return True

    async def _send_singly(self, sealed: list[Sealed]) -> None:
        """A thread's envelopes go in order. The first goes alone, to see that the peer is there."""
        await self._send_in_order(iter([sealed[:1]]))
        by_thread: dict[str | None, list[Sealed]] = {}
        for one in sealed[1:]:
            by_thread.setdefault(one.parcel.job.payload.get("thread_id"), []).append(one)
        threads, senders = iter(by_thread.values()), min(len(by_thread), _THREADS_AT_ONCE)
        await asyncio.gather(*(self._send_in_order(threads) for _ in range(senders)))

    async def _send_in_order(self, threads: Iterator[list[Sealed]]) -> None:
        """Whichever sender is free takes the next thread."""
        for one in chain.from_iterable(threads):
            if self.stop is None:
                self.note(one.parcel, await self._send_one(one))

    async def _send_one(self, one: Sealed) -> Outcome:
        try:
            reply = await self._client.post(self._domain, INBOUND_PATH, one.version, *one.body)
        except Unreachable as error:
            return judge_silence(error)
        except OSError as error:
            log.error("file_unreadable", job=one.parcel.job.id, reason=str(error))
            return Outcome(Verdict.RETRY, "file_unreadable")
        outcome = judge_reply(reply)
        if self._is_suspect(one, outcome):
            self._suspects_left -= 1
            return replace(outcome, verdict=Verdict.RETRY)
        return outcome

    def _is_suspect(self, one: Sealed, answer: Outcome) -> bool:
        fails_again = answer.verdict is Verdict.LANE_DOWN and one.parcel.job.failures > 0
        return fails_again and self.is_taking and self._suspects_left > 0


def _batches(sealed: list[Sealed], max_bytes: int) -> Iterator[list[Sealed]]:
    """Runs of one version that fit in a request."""
    batch: list[Sealed] = []
    room = 0
    for one in sealed:
        if batch and (one.size > room or one.version != batch[0].version):
            yield batch
            batch = []
        if not batch:
            room = max_bytes - len(_BATCH_START + _BATCH_END)
        batch.append(one)
        room -= one.size + 1
    if batch:
        yield batch


def _read_results(document: object) -> list[Outcome]:
    results = document.get("results") if isinstance(document, dict) else None
    return [
        judge(int(result["status"]), result.get("body"))
        for result in (results if isinstance(results, list) else [])
        if isinstance(result, dict) and result.get("status") in range(100, 600)
    ]
