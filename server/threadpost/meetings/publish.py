"""Writing a revision on this Domain: check it, store it, and queue its deliveries."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import to_json

from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File
from threadpost.meetings.carry import under_current_rules
from threadpost.meetings.deliveries import send_revision
from threadpost.meetings.records import Held, Meeting
from threadpost.meetings.store import store_revision
from threadpost.peers.parcels import size_on_the_wire
from threadpost.protocol.meeting import Revision
from threadpost.protocol.wire import read_model


def read_revision(document: dict[str, Any]) -> Revision:
    """By the rules that a peer will apply, so that we never queue what we would refuse."""
    try:
        return read_model(Revision, document)
    except Problem as fault:
        code = "invalid_request" if fault.code == "schema_violation" else fault.code
        field = fault.field or fault.detail.partition(":")[0]
        raise Problem(422, code, fault.detail, field=field) from None


def next_revision(before: Revision, changes: Mapping[str, Any]) -> Revision:
    """`changes` are fields as they go on the wire."""
    document = before.document() | dict(changes)
    staying = set(document["attendees"])
    removed = [address for address in before.attendees if address not in staying]
    return read_revision(document | {"revision": before.revision + 1, "removed": removed})


def publish(tx: Transaction, meeting: Meeting, revision: Revision, files: Sequence[File]) -> None:
    size = len(to_json(revision.document())) + size_on_the_wire(files)
    send_revision(tx, meeting, revision, size)  # first, so that it goes ahead of replayed answers
    store_revision(tx, meeting, revision, files)


def amend(tx: Transaction, meeting: Meeting, latest: Held, **changes: Any) -> None:
    """A revision that the Domain makes in its organizer's name."""
    revision = next_revision(under_current_rules(latest.revision), changes)
    publish(tx, meeting, revision, latest.files(tx))
