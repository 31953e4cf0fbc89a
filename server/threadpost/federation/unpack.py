"""From an authentic body to arrivals: the checks of 6.3 that need no database."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from threadpost.core.addresses import domain_of
from threadpost.core.database import Database
from threadpost.core.errors import Problem
from threadpost.core.html import sanitize
from threadpost.core.settings import Settings
from threadpost.federation.authenticate import SignedRequest, in_proportion
from threadpost.federation.kinds import KINDS
from threadpost.files.holds import File
from threadpost.files.stage import Incoming, stage_all
from threadpost.files.store import BlobStore
from threadpost.peers.directory import Directory
from threadpost.peers.inbound import Arrival, InboundKind
from threadpost.peers.pins import Peer
from threadpost.protocol.answers import Answer, refusal, refused
from threadpost.protocol.descriptor import VERSIONS
from threadpost.protocol.envelope import MAX_BATCH, Envelope
from threadpost.protocol.wire import read_json, read_model
from threadpost.registrar.receive import resolve_recipients


class Unpacked(NamedTuple):
    kind: InboundKind
    arrival: Arrival[Envelope]


class _Checked(NamedTuple):
    kind: InboundKind
    envelope: Envelope
    files: Sequence[Incoming]


async def unpack(
    db: Database, store: BlobStore, request: SignedRequest, *, is_batch: bool
) -> list[Unpacked | Answer]:
    """One item for each envelope. Raises a refusal when the body as a whole is at fault.

    An envelope's refusal is kept as an answer: an exception's traceback would keep the body alive.
    """
    checked = await in_proportion(len(request.body), _check_all, db.settings, request, is_batch)
    good = [one for one in checked if isinstance(one, _Checked)]
    files = iter(await stage_all(db, store, [file for one in good for file in one.files]))
    return [
        one if isinstance(one, Answer) else await _make_ready(request.peer, one, files)
        for one in checked
    ]


async def with_resolved(
    db: Database, directory: Directory, item: Unpacked | Answer
) -> Unpacked | Answer:
    """A Registrar asks its peers about External recipients before the writer is involved."""
    if isinstance(item, Answer):
        return item
    try:
        return item._replace(arrival=await resolve_recipients(db, directory, item.arrival))
    except Problem as problem:
        return refused(problem)


def _check_all(
    settings: Settings, request: SignedRequest, is_batch: bool
) -> list[_Checked | Answer]:
    document = read_json(request.body)
    checked: list[_Checked | Answer] = []
    for one in _envelopes_of_batch(document) if is_batch else [document]:
        try:
            checked.append(_check(settings, request.peer.domain, one))
        except Problem as problem:
            checked.append(refused(problem))
    return checked


def _envelopes_of_batch(document: Any) -> list[Any]:
    envelopes = document.get("envelopes") if isinstance(document, dict) else None
    if not isinstance(envelopes, list) or len(envelopes) > MAX_BATCH:
        raise refusal("schema_violation", f"envelopes: must be a list of up to {MAX_BATCH}")
    return envelopes


def _check(settings: Settings, sender: str, document: Any) -> _Checked:
    name = document.get("kind", "mail") if isinstance(document, dict) else "mail"
    if not isinstance(name, str) or name not in KINDS:
        raise refusal("unsupported_kind", f"kind: must be one of {', '.join(KINDS)}")
    envelope = read_model(KINDS[name].model, document)
    if envelope.version not in VERSIONS:
        raise refusal("unsupported_version", f"version: must be one of {', '.join(VERSIONS)}")
    files = [
        Incoming(file.content(settings.max_attachment_bytes), file.file_name, file.mime_type)
        for file in envelope.attachments
    ]
    _check_parties(settings, sender, envelope)
    return _Checked(KINDS[name], envelope, files)


def _check_parties(settings: Settings, sender: str, envelope: Envelope) -> None:
    if not sender == envelope.origin_domain == domain_of(envelope.author):
        raise refusal("sender_mismatch", f"origin_domain and the author must be on {sender}.")
    if envelope.destination_domain not in (None, settings.domain):
        raise refusal("sender_mismatch", f"destination_domain: this is {settings.domain}.")
    for address in envelope.recipients:
        if domain_of(address) != settings.domain and not settings.registrar:
            raise refusal("not_registrar", f"recipients: {address} is not on {settings.domain}.")


async def _make_ready(peer: Peer, checked: _Checked, files: Iterator[File]) -> Unpacked:
    """Takes its own share of the request's files."""
    envelope = checked.envelope
    html = [await asyncio.to_thread(sanitize, one) if one else None for one in envelope.html]
    own = [next(files)._replace(federation_id=one.federation_id) for one in envelope.attachments]
    return Unpacked(checked.kind, Arrival(peer, envelope, html, own))
