"""Telling peer Registrars where a person's mail goes now, and hearing that from them (8.5)."""

from collections.abc import Sequence
from typing import Any

from threadpost.core.database import Database
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, enqueue
from threadpost.outbox.outcomes import DONE, Outcome
from threadpost.peers.directory import Directory
from threadpost.protocol.registrar import CLAIMED_PATH, Binding, Canonical, Claimed, hash_of
from threadpost.registrar.bindings import bind
from threadpost.registrar.calls import call
from threadpost.registrar.move import move_unclaimed

ANNOUNCE_CLAIM = "announce_claim"


def call_peers_later(
    tx: Transaction, kind: str, peers: Sequence[str], payload: dict[str, Any], real_email: str
) -> None:
    enqueue(tx, [Job(kind, peer, payload, peer, real_email) for peer in peers])


def announce(tx: Transaction, real_email: str, where: Canonical, peers: Sequence[str]) -> None:
    news = {"hash": hash_of(real_email)} | where.model_dump(exclude_defaults=True)
    call_peers_later(tx, ANNOUNCE_CLAIM, peers, news, real_email)


async def tell_peer(db: Database, directory: Directory, job: Job) -> Outcome:
    if job.peer not in db.settings.registrar_peers:
        return DONE
    return await call(directory, job.lane, CLAIMED_PATH, job.payload)


def hear_claimed(tx: Transaction, peer: str, news: Claimed) -> None:
    if not news.waiting:
        bind(tx, news.hash, peer, Binding(canonical=news.canonical))
    move_unclaimed(tx, news.hash, news, peer)
