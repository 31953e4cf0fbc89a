"""How far a message has got, as its author sees it."""

from collections.abc import Sequence

from threadpost.core.addresses import domain_of
from threadpost.protocol.roster import Entry, Roster
from threadpost.threads.deliveries import Delivery
from threadpost.threads.schemas import RecipientState


def show_deliveries(
    roster: Roster, own_domain: str, deliveries: Sequence[Delivery]
) -> list[RecipientState]:
    """One line for each person. Someone who was moved is shown where they are now."""
    by_domain = {one.destination: one for one in deliveries if one.error != "unsupported_roster"}
    people = {roster.follow(address) for one in by_domain.values() for address in one.recipients}
    return [
        _show(roster, address, by_domain.get(domain_of(address)))
        for address in sorted(people)
        if domain_of(address) in by_domain or domain_of(address) == own_domain
    ]


def _show(roster: Roster, address: str, delivery: Delivery | None) -> RecipientState:
    """No delivery is needed to reach this Domain's own people."""
    if delivery and delivery.refused and address in delivery.refused:
        return RecipientState(address=address, state="failed", error=delivery.refused[address])
    if delivery is None or delivery.state == "delivered":
        return _show_delivered(address, roster.entries.get(address))
    if delivery.state == "held":
        return RecipientState(
            address=address, state="delayed" if delivery.error else "queued", error=delivery.error
        )
    return RecipientState(address=address, state=delivery.state, error=delivery.error)


def _show_delivered(address: str, entry: Entry | None) -> RecipientState:
    """A mailbox that leaves while it is waiting was never opened."""
    if entry is None or not entry.is_waiting:
        return RecipientState(address=address, state="delivered", error=None)
    if entry.state == "left":
        return RecipientState(address=address, state="failed", error="opted_out")
    return RecipientState(address=address, state="invited", error=None)
