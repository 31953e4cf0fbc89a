"""Carrying parcels to one peer: find it, see what it takes, and send that."""

from collections.abc import Sequence

from threadpost.core.database import Database
from threadpost.files.store import BlobStore
from threadpost.outbox.outcomes import Outcome, Report, Verdict
from threadpost.peers.client import PeerClient, Unreachable
from threadpost.peers.directory import Directory, NotAllowed, NotFederated
from threadpost.peers.judge import judge_silence
from threadpost.peers.parcels import Parcel
from threadpost.peers.pins import note_written_to
from threadpost.protocol.descriptor import Descriptor
from threadpost_worker.encode import encode
from threadpost_worker.trip import Sealed, Trip


class Courier:
    def __init__(
        self, db: Database, store: BlobStore, client: PeerClient, directory: Directory
    ) -> None:
        self._db = db
        self._store = store
        self._client = client
        self._directory = directory
        self._taking: set[str] = set()

    async def carry(self, domain: str, parcels: Sequence[Parcel]) -> list[Report]:
        """One report for each parcel."""
        trip = Trip(self._client, domain, is_taking=domain in self._taking)
        try:
            peer = await self._directory.describe(domain)
            if not peer.written_to:
                await self._db.write(note_written_to, domain)
            sealed = [Sealed(one, encode(self._store, one)) for one in parcels]
            await self._deliver(trip, peer.descriptor, sealed)
        except (NotAllowed, NotFederated, Unreachable) as error:
            trip.stop, trip.is_taking = judge_silence(error), False
        if trip.is_taking:
            self._taking.add(domain)
        else:
            self._taking.discard(domain)
        return [Report(one.job, trip.outcome_of(one)) for one in parcels]

    async def _deliver(self, trip: Trip, descriptor: Descriptor, sealed: list[Sealed]) -> None:
        """The descriptor is refreshed before we give up on something that it rules out (4.3)."""
        wanted, ruled_out = _sort_out(descriptor, sealed)
        await trip.send(descriptor, wanted)
        if ruled_out and trip.stop is None:
            descriptor = (await self._directory.refresh(descriptor.domain)).descriptor
            wanted, ruled_out = _sort_out(descriptor, [one for one, _ in ruled_out])
            for one, objection in ruled_out:
                trip.note(one.parcel, objection)
            await trip.send(descriptor, wanted)


def _sort_out(
    descriptor: Descriptor, sealed: list[Sealed]
) -> tuple[list[Sealed], list[tuple[Sealed, Outcome]]]:
    """What the peer takes, and what it does not, with the reason."""
    judged = [(one, _objection(descriptor, one)) for one in sealed]
    return [one for one, why in judged if not why], [(one, why) for one, why in judged if why]


def _objection(descriptor: Descriptor, sealed: Sealed) -> Outcome | None:
    parcel = sealed.parcel
    if parcel.needs and not descriptor.offers(parcel.needs):
        return Outcome(Verdict.FAILED, f"unsupported_{parcel.needs}")
    if sealed.version not in descriptor.versions:
        return Outcome(Verdict.FAILED, "unsupported_version", f"It lacks version {sealed.version}.")
    if any(file.size > descriptor.max_attachment_bytes for file in parcel.files):
        detail = f"It takes files of up to {descriptor.max_attachment_bytes} bytes."
        return Outcome(Verdict.FAILED, "too_large", detail)
    if sealed.size > descriptor.max_envelope_bytes:
        detail = f"It takes envelopes of up to {descriptor.max_envelope_bytes} bytes."
        return Outcome(Verdict.FAILED, "too_large", detail)
    return None
