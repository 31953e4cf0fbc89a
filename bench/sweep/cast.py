"""Who is in a data set, and the words that they use."""

import random
from itertools import accumulate, product

DOMAIN = "sweep.test"
PASSWORD = "carrier-pigeon"
PEERS = [f"peer{number}.test" for number in range(50)]
LABELS = ["Work", "Family", "Travel", "Receipts", "Later"]
LONG = "The long one"
"""The subject of the longest thread, and the name of the longest chat."""

_SYLLABLES = [consonant + vowel for consonant in "bdgklmnprst" for vowel in "aio"]
WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
"""Commonest first, by Zipf's law."""
random.Random(0).shuffle(WORDS)
_FREQUENCIES = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def address(number: int) -> str:
    """Number 0 has the big mailbox."""
    return f"person{number}@{DOMAIN}"


def name(number: int) -> str:
    return f"{WORDS[-1 - number]} {WORDS[-9000 - number % 500]}".title()


def prose(dice: random.Random, words: int) -> str:
    return " ".join(dice.choices(WORDS, cum_weights=_FREQUENCIES, k=words))


def new_name() -> str:
    return f"new{random.getrandbits(48):x}"
