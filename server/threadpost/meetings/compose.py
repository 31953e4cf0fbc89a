"""From what an organizer asks for to the fields of a revision."""

from datetime import date
from typing import Any, TypeVar

from pydantic import BaseModel

from threadpost.core.errors import invalid
from threadpost.core.transaction import Transaction
from threadpost.meetings.times import end_to_wire, to_wire
from threadpost.protocol.meeting import Revision
from threadpost.protocol.meeting_schedule import Schedule
from threadpost.protocol.meeting_time import zone_names
from threadpost.threads.compose import check_invitees, clean_html
from threadpost.threads.ledger import Ledger

Asked = TypeVar("Asked", bound=BaseModel)


async def with_clean_html(asked: Asked) -> Asked:
    changes: dict[str, Any] = {}
    if html := getattr(asked, "description_html", None):
        changes["description_html"] = await clean_html(html, "description_html")
    if overrides := getattr(asked, "overrides", None):
        changes["overrides"] = [await with_clean_html(one) for one in overrides]
    return asked.model_copy(update=changes)


def wire_fields(asked: BaseModel, zone: str) -> dict[str, Any]:
    """The fields that were given, with their times read in `zone`."""
    if zone.lower() not in zone_names():
        raise invalid("time_zone", "is no IANA zone like Europe/Berlin", "unknown_time_zone")
    fields = {name: _on_wire(getattr(asked, name), zone) for name in asked.model_fields_set}
    if until := getattr(asked, "until", None):
        fields["until"] = end_to_wire(until, zone)
    if "description" in fields:
        fields.setdefault("description_html", None)  # or the old HTML would hide the new text
    return fields


def _on_wire(value: Any, zone: str) -> Any:
    match value:
        case BaseModel():
            return wire_fields(value, zone)
        case list():
            return [_on_wire(item, zone) for item in value]
        case date():
            return to_wire(value, zone)
    return value


def guest_list(tx: Transaction, organizer: str, before: list[str], asked: list[str]) -> list[str]:
    """The organizer first, and each of this Domain's people once, whatever their aliases."""
    ledger, known = Ledger(tx), set(before)
    ledger.expect([], [organizer, *asked])
    check_invitees(ledger, [], [organizer if one in known else one for one in asked], "attendees")
    chosen: dict[int | str, str] = {}
    for address in [organizer, *asked]:
        person = ledger.people.known.get(address)
        chosen.setdefault(person.id if person else address, address)
    return list(chosen.values())


def check_dates(revision: Revision) -> None:
    """A peer would ignore these. Our own people are told, since they cannot have meant them."""
    until = revision.repeat.until if revision.repeat else None
    if until is not None and until < revision.start:
        raise invalid("repeat.until", "is before the meeting's start")
    kept = Schedule.of(revision).overridden if revision.overrides else {}
    for position, override in enumerate(revision.overrides):
        if override.occurrence not in kept:
            reason = "is not the start of an occurrence"
            raise invalid(f"overrides[{position}].occurrence", reason, "unknown_occurrence")
