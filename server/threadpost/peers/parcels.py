"""What a feature hands to the worker to be carried to a peer."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from threadpost.core.clock import rfc3339
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.outbox.jobs import Job

_FIELDS_OF_A_FILE_BYTES = 1024


class Parcel(Struct, frozen=True):
    job: Job
    envelope: dict[str, Any]
    """All but `attachments`, which the worker adds from `files`."""
    files: Sequence[File] = ()
    needs: str | None = None
    """What the peer's descriptor must offer, or the job fails as `unsupported_{needs}`."""


def envelope_head(tx: Transaction, job: Job, version: str) -> dict[str, Any]:
    return {
        "version": version,
        "envelope_id": job.envelope_id,
        "origin_domain": tx.settings.domain,
        "destination_domain": job.peer,
        "origin_sent_at": rfc3339(tx.now),
    }


def size_on_the_wire(files: Sequence[File]) -> int:
    return sum(file.size * 4 // 3 + _FIELDS_OF_A_FILE_BYTES for file in files)
