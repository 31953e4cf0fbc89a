"""Spelling out a prefix as the words that begin with it, for FTS5.

It reads everyone's matches of a prefix before it gives the first, but those of words only as far
as they are fetched.
"""

from sqlalchemy import text

from threadpost.core.transaction import Transaction
from threadpost.mailbox.search.query import AnyOf, Phrase, Query

_MOST_WORDS = 2000  # in a search. Each holds a page of every segment in memory
_LONGEST_WORD = 100  # FTS5 cuts a very long one, maybe within a character

# Each step seeks the next word, and reads none of its places.
_WORDS = text(f"""
    WITH RECURSIVE words (word) AS (
        SELECT (SELECT term FROM search_words_terms WHERE term >= :prefix LIMIT 1)
        UNION ALL
        SELECT (SELECT term FROM search_words_terms WHERE term >= word || ' ' LIMIT 1)
        FROM words WHERE instr(word, :prefix) = 1 LIMIT :most + 1
    )
    SELECT substr(word, 1, {_LONGEST_WORD}) FROM words WHERE instr(word, :prefix) = 1
""")


class Speller:
    """For one search. A prefix of too many words stays a prefix. So does one that ends a
    phrase, since each spelling would read the phrase's other words again."""

    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._words_left = _MOST_WORDS

    def spell_out(self, phrase: Phrase) -> Query:
        if not phrase.is_prefix or len(phrase.words) > 1:
            return phrase
        [prefix], most = phrase.words, self._words_left
        if most <= 0 or len(prefix) >= _LONGEST_WORD:
            return phrase
        words = self._tx.execute(_WORDS, prefix=prefix, most=most).scalars().all()
        self._words_left -= len(words)
        if not 0 < len(words) <= most:
            return phrase
        return AnyOf(
            tuple(Phrase((one,), phrase.field, len(one) == _LONGEST_WORD) for one in words)
        )
