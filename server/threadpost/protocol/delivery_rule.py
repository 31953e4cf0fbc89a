"""Which Domains are owed which message (5.6, rule 6)."""

from collections.abc import Collection

from threadpost.protocol.roster import Audience, Roster


def is_owed(audience: Audience, *, notice: bool) -> bool:
    return bool(audience.members or (notice and audience.left))


def recipients(audience: Audience, when_queued: list[str]) -> list[str]:
    """Whom an envelope names (5.3)."""
    return sorted(audience.members or audience.left or when_queued)


def roll_call(roster: Roster, audience: Audience) -> list[str]:
    """One mark for each person of a Domain, which changes when they are added again or leave.

    A delivery that found nobody there is made again when a mark appears that it did not cover.
    Being added again counts, since the account may have been made in the meantime.
    """
    marks = [(address, roster.entries[address].added) for address in audience.members]
    marks += [(address, roster.entries[address].left) for address in audience.left]
    return [f"{address} {key.federation_id if key else ''}" for address, key in marks]


def has_newcomer(roster: Roster, audience: Audience, covered: Collection[str]) -> bool:
    return not set(covered).issuperset(roll_call(roster, audience))
