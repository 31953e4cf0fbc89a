"""Asking peer Registrars what they hold for an address (8.3, 8.4)."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from threadpost.outbox.outcomes import Outcome, Verdict
from threadpost.peers.directory import Directory
from threadpost.protocol.registrar import LOOKUP_PATH, PENDING_PATH, Binding, Canonical, Shadow
from threadpost.registrar.calls import call

_SECONDS_WHILE_A_SPONSOR_WAITS = 2
_SHADOWS = TypeAdapter(list[Shadow])


@dataclass(slots=True)
class Word:
    """What one peer said."""

    peer: str
    binding: Binding | None = None
    shadow: Shadow | None = None
    """Its oldest waiting mailbox, if it gave that mailbox's address."""
    opted_out: bool = False
    silence: Outcome | None = None
    """Why it did not answer."""


async def ask_peers(directory: Directory, peers: Sequence[str], email_hash: str) -> list[Word]:
    seconds = _SECONDS_WHILE_A_SPONSOR_WAITS
    return await asyncio.gather(*(ask_peer(directory, one, email_hash, seconds) for one in peers))


async def ask_peer(directory: Directory, peer: str, email_hash: str, seconds: float) -> Word:
    lookup, pending = await asyncio.gather(
        call(directory, peer, LOOKUP_PATH, {"hash": email_hash}, seconds),
        call(directory, peer, PENDING_PATH, {"hash": email_hash}, seconds),
    )
    word = Word(peer, opted_out=pending.error == "opted_out")
    with suppress(ValidationError):
        word.binding = Binding.model_validate(lookup.answer.get("body"))
    with suppress(ValidationError):
        shadows = _SHADOWS.validate_python(pending.answer.get("body"))
        word.shadow = min(shadows, key=lambda one: one.record_id, default=None)
    word.silence = next((one for one in (lookup, pending) if not _is_an_answer(one)), None)
    return word


def first_binding(words: Sequence[Word]) -> tuple[str, Canonical] | None:
    """With the peer that holds it. Peers count in the order in which the operator listed them."""
    found = ((one.peer, Canonical(canonical=one.binding.address)) for one in words if one.binding)
    return next(found, None)


def oldest_shadow(words: Sequence[Word]) -> tuple[str, Shadow] | None:
    """With the peer that holds it."""
    found = [(word.peer, word.shadow) for word in words if word.shadow]
    return min(found, key=lambda pair: pair[1].record_id, default=None)


def _is_an_answer(outcome: Outcome) -> bool:
    """A peer that does not list us answers lookups, and keeps its waiting mail to itself."""
    refusals = ("not_found", "opted_out", "not_registrar")
    return outcome.verdict is Verdict.DONE or outcome.error in refusals
