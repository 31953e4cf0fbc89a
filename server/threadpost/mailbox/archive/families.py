"""Sorting letters and stored threads into conversations, by the Message-IDs that they share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from threadpost.files.holds import File
from threadpost.mailbox.archive.letters import Letter


class Staged(NamedTuple):
    letter: Letter
    files: Sequence[File]


@dataclass(slots=True)
class Family:
    letters: list[Staged] = field(default_factory=list)
    """In the order that they were read."""
    thread_ids: set[int] = field(default_factory=set)


def sort_into_families(batch: Sequence[Staged], stored: Mapping[str, int]) -> list[Family]:
    """`stored` leads from the digests of earlier batches to their threads."""
    elders: dict[str | int, str | int] = {}

    def eldest(name: str | int) -> str | int:
        while name in elders:
            name = elders[name]
        return name

    for letter, _ in batch:
        first, *others = dict.fromkeys(eldest(stored.get(one, one)) for one in letter.kin)
        elders |= dict.fromkeys(others, first)
    families: dict[str | int, Family] = {}
    for staged in batch:
        kin = staged.letter.kin
        family = families.setdefault(eldest(stored.get(kin[0], kin[0])), Family())
        family.letters.append(staged)
        family.thread_ids.update(stored[one] for one in kin if one in stored)
    return list(families.values())
