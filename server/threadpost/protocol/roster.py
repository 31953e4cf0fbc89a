"""Who is on a thread (5.6).

Every Domain hears of changes in its own order, with gaps, and all must end up agreeing. So an entry
never records a state. It records the greatest key of each kind of change that it has heard of, and
the state is worked out from those. Taking a maximum does not depend on order, and neither does
the result. That is also how a refusal can wait for the news that its Domain is a sponsor.

Snapshots only fill gaps. They let a newcomer's Domain accept history from everyone, and keep it
from writing to someone who left, before the changes themselves have arrived.
"""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from threadpost.core.addresses import domain_of, is_daemon
from threadpost.protocol.order import Key

State = Literal["member", "left", "refused"]


class Change(Struct, frozen=True):
    """What one message does to the roster."""

    added: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    moved: tuple[tuple[str, str], ...] = ()
    """Pairs of (from, to)."""
    waiting: tuple[str, ...] = ()
    """Those moved to that are waiting mailboxes (8.2)."""

    def __bool__(self) -> bool:
        return bool(self.added or self.left or self.refused)


NO_CHANGE = Change()


class Entry(Struct, omit_defaults=True):
    listed: bool = False
    """A snapshot named it as a member."""
    added: Key | None = None
    left: Key | None = None
    refusals: dict[str, Key] = {}
    """By the Domain that refused it."""
    sponsors: list[str] = []
    exists: bool = False
    """It has written, has been delivered to, or is an account here: no refusal counts."""
    name: str = ""
    known_as: str | None = None
    moved_to: str | None = None
    waited: bool = False
    """A move named it as a waiting mailbox."""
    joined: bool = False
    """It has added itself, which is how a mailbox says that it was claimed (8.5)."""

    @property
    def is_waiting(self) -> bool:
        return self.waited and not self.joined

    @property
    def state(self) -> State | None:
        """None while all that is known is a refusal which does not count."""
        changes: list[tuple[Key, State]] = []
        if self.added:
            changes.append((self.added, "member"))
        if self.left:
            changes.append((self.left, "left"))
        if self.refusals and not self.exists:
            counted = (key for domain, key in self.refusals.items() if domain in self.sponsors)
            changes += [(key, "refused") for key in counted]
        if changes:
            return max(changes)[1]
        return "member" if self.listed else None


class Audience(Struct):
    """The people of one Domain on a thread."""

    members: list[str] = []
    left: list[str] = []


class Roster(Struct, omit_defaults=True):
    entries: dict[str, Entry] = {}
    greatest: Key | None = None
    """The greatest key known on the thread, in a message or in a snapshot."""
    lost_invitations: list[tuple[str, str]] = []
    """Each a Domain, and the id of our message that added its people and never reached it."""

    def state_of(self, address: str) -> State | None:
        entry = self.entries.get(address)
        return entry.state if entry else None

    def members(self) -> list[str]:
        return sorted(address for address, entry in self.entries.items() if entry.state == "member")

    def follow(self, address: str) -> str:
        """Where the person who was at an address is now, after any moves."""
        passed = set()
        while address not in passed and (entry := self.entries.get(address)):
            passed.add(address)
            if entry.moved_to and entry.state != "member":
                address = entry.moved_to
        return address

    def former(self) -> dict[str, Key]:
        return {
            address: entry.left
            for address, entry in self.entries.items()
            if entry.left and entry.state == "left"
        }

    def audiences(self) -> dict[str, Audience]:
        by_domain: dict[str, Audience] = {}
        for address, entry in self.entries.items():
            if (state := entry.state) in ("member", "left"):
                audience = by_domain.setdefault(domain_of(address), Audience())
                (audience.members if state == "member" else audience.left).append(address)
        return by_domain

    def admits(self, sender: str, key: Key, change: Change) -> bool:
        """Rule 3, for a thread that is already known."""
        if is_daemon(sender):
            return self._admits_daemon(key.domain, change)
        entry = self.entries.get(sender)
        if entry and entry.left and entry.state == "left":
            return key <= entry.left
        return entry is not None and entry.state is not None

    def _admits_daemon(self, domain: str, change: Change) -> bool:
        moves = [(old, new) for old, new in change.moved if self.is_sponsor(domain, old)]
        return (
            any(domain_of(address) == domain for address in self.entries)
            and bool(change.refused or moves)
            and set(change.added) <= {new for _, new in moves}
            and set(change.left) <= {old for old, _ in moves}
        )

    def is_sponsor(self, domain: str, address: str) -> bool:
        return address in self.entries and domain in self.entries[address].sponsors

    def may_refuse(self, domain: str, address: str) -> bool:
        """A Domain sends no refusal that it would itself ignore (6.5)."""
        return (
            self.is_sponsor(domain, address)
            and self.state_of(address) == "member"
            and not self.entries[address].exists
        )

    def were_added_by(self, federation_id: str, addresses: Iterable[str]) -> bool:
        """Whether any of them is a member by that message."""
        entries = (self.entries[one] for one in addresses if self.state_of(one) == "member")
        return any(one.added and one.added.federation_id == federation_id for one in entries)

    def never_changed(self, addresses: Iterable[str]) -> tuple[str, ...]:
        """Those for which no explicit change is known."""
        return tuple(
            address
            for address in addresses
            if not (entry := self.entries.get(address)) or not (entry.added or entry.left)
        )

    def fill_in(self, members: Iterable[str], former: Mapping[str, Key]) -> None:
        """Rule 2: take from a snapshot what this roster has never heard of."""
        for address in members:
            self._entry(address).listed = True
        for address, key in former.items():
            if self.state_of(address) is None:
                self._entry(address).left = key
                self._note(key)

    def apply(self, sender: str, key: Key, change: Change) -> Change:
        """Rule 1. Returns the part of the change that its sender had the right to make."""
        self._note(key)
        if not is_daemon(sender):
            author = self._entry(sender)
            author.exists = author.listed = True
            author.joined |= change.added == (sender,)
        change = _within_rights(change, key.domain)
        for entry in map(self._entry, change.added):
            entry.added = _later(entry.added, key)
            entry.sponsors = sorted({*entry.sponsors, key.domain})
        for entry in map(self._entry, change.left):
            entry.left = _later(entry.left, key)
        for entry in map(self._entry, change.refused):
            entry.refusals[key.domain] = _later(entry.refusals.get(key.domain), key)
        for old, new in change.moved:
            self._note_move(old, new)
        for address in change.waiting:
            self.entries[address].waited = True
        return change

    def _note_move(self, old: str, new: str) -> None:
        """A later move may have been heard of first, and the label goes on to its end."""
        self.entries[old].moved_to = new
        for address in (new, self.follow(new)):
            self.entries[address].known_as = self.entries[old].known_as or old

    def _entry(self, address: str) -> Entry:
        if address not in self.entries:
            self.entries[address] = Entry()
        return self.entries[address]

    def _note(self, key: Key) -> None:
        self.greatest = _later(self.greatest, key)


def _later(known: Key | None, key: Key) -> Key:
    return key if known is None else max(known, key)


def _within_rights(change: Change, domain: str) -> Change:
    """Nobody removes someone else, and a move is no more than its two halves."""
    if not (change.left or change.moved or change.waiting):
        return change
    left = tuple(address for address in change.left if domain_of(address) == domain)
    moved = tuple(
        (old, new)
        for old, new in change.moved
        if old in (*left, *change.refused) and new in change.added
    )
    waiting = tuple(new for _, new in moved if new in change.waiting)
    return Change(change.added, left, change.refused, moved, waiting)
