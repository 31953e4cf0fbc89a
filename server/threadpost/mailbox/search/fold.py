"""The one function that turns text into words, for the index and for queries alike.

Case, accents and width are dropped. Scripts that are written without spaces are cut into
overlapping pairs, so that a word inside them is found as a phrase of its pairs.
"""

import re
import string
import unicodedata
from operator import add

# Thai and Lao, Myanmar, Khmer, then the scripts of China, Japan and Korea. Korean has spaces,
# but joins particles to its words.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
    "\u1100-\u11ff\u3005-\u3007\u3040-\u31ff\u3400-\u9fff\ua000-\ua48f\uac00-\ud7ff"
    "\uf900-\ufaff\U00020000-\U0003ffff"
)
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# Marks that writers may leave out: accents, the vowel points of Hebrew and Arabic, and variation
# selectors. The vowel signs of Indic scripts and the voicing marks of kana make other words.
_OPTIONAL_MARKS = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640"
    "\u064b-\u065f\u0670\u06d6-\u06ed\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe00-\ufe0f"
    "\ufe20-\ufe2f\U000e0100-\U000e01ef]"
)
# Letters whose accent Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans("øłđðħŧı", "olddhti") | str.maketrans({"æ": "ae", "œ": "oe"})
_ASCII_SEPARATORS = bytes(code for code in range(128) if not chr(code).isalnum())
_ASCII_WORDS = bytes.maketrans(
    _ASCII_SEPARATORS + string.ascii_uppercase.encode(),
    b" " * len(_ASCII_SEPARATORS) + string.ascii_lowercase.encode(),
)
_BEYOND_ASCII = re.compile("[^\0-\x7f][^\0-~]*(?: [^\0-~]+)*")
_ZERO_WIDTH_SPACE = "\u200b"
_MOST_REMEMBERED = 20_000


class _FoldedCharacters(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        folded = self[code] = _fold_character(chr(code))
        return folded


def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" and character != _ZERO_WIDTH_SPACE:  # a soft hyphen, a joiner
        return ""
    if category == "So":  # an emoji is a word
        return f" {character} "
    if category[0] not in "LMN":
        return " "
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    parts = _OPTIONAL_MARKS.sub("", parts).translate(_PLAIN_LETTERS)
    return "".join(part if unicodedata.category(part)[0] in "LMN" else " " for part in parts)


_FOLDED = _FoldedCharacters()


def fold(text: str) -> str:
    """Words with one or more spaces between them."""
    if not text.isascii():
        text = _BEYOND_ASCII.sub(_fold_run, text)
    return text.encode().translate(_ASCII_WORDS).decode()


def _fold_run(run: re.Match[str]) -> str:
    folded = unicodedata.normalize("NFC", run[0].translate(_FOLDED))
    return _UNSPACED_RUN.sub(_cut_into_pairs, folded)


def _cut_into_pairs(run: re.Match[str]) -> str:
    """The last character also stands alone, so that every character begins some word."""
    return f" {' '.join(map(add, run[0], run[0][1:]))} {run[0][-1]} "


def is_unspaced(word: str) -> bool:
    return _UNSPACED_RUN.match(word) is not None
