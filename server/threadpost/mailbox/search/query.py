"""The search language. Every text is a query: what is not an operator is words.

query := either*
either := term ("OR" term)*
term := "-"? (name ":")? (word | "phrase" | "(" query ")")
"""

import re
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from threadpost.core.text import storable
from threadpost.mailbox.search.dates import read_date
from threadpost.mailbox.search.fold import fold, is_unspaced
from threadpost.mailbox.search.marks import HAS_FILES


@dataclass(frozen=True, slots=True)
class Phrase:
    words: tuple[str, ...]
    field: str | None = None
    is_prefix: bool = False
    """The last word may go on."""


@dataclass(frozen=True, slots=True)
class Filed:
    """Something that the reader did with the thread."""

    operator: str
    value: str


@dataclass(frozen=True, slots=True)
class Before:
    moment: int


@dataclass(frozen=True, slots=True)
class Not:
    part: "Query"


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Query", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Query", ...]


Query: TypeAlias = Phrase | Filed | Before | Not | AllOf | AnyOf

_FIELDS = {"from": "sender", "to": "recipients", "subject": "subject", "filename": "filenames"}
_OPERATORS = "|".join([*_FIELDS, "in", "label", "is", "has", "before", "after"])
_QUOTES = '"“”„«»＂'
_TOKEN = re.compile(
    rf"""(?P<close>\))
    | (?P<minus>-)? (?:(?P<operator>(?ai:{_OPERATORS}))[:：]\s*)?
      (?: (?P<open>\() | [{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]?
        | (?P<word>[^\s(){_QUOTES}]+) )""",
    re.VERBOSE,
)
_DEEPEST = 4  # FTS5's parser has a small stack


def is_made_of(query: Query, kind: type[Phrase] | type[Filed]) -> bool:
    match query:
        case Not(part):
            return is_made_of(part, kind)
        case AllOf(parts) | AnyOf(parts):
            return all(is_made_of(part, kind) for part in parts)
    return isinstance(query, kind)


def map_phrases(query: Query, change: Callable[[Phrase], Query]) -> Query:
    match query:
        case Phrase():
            return change(query)
        case Not(part):
            return Not(map_phrases(part, change))
        case AllOf(parts) | AnyOf(parts):
            return replace(query, parts=tuple(map_phrases(part, change) for part in parts))
    return query


def parse(text: str, own_addresses: Callable[[], Sequence[str]]) -> Query | None:
    """None when there is nothing in it to look for."""
    return _Reader(deque(_TOKEN.finditer(text)), own_addresses).read_group(None, 0)


@dataclass(slots=True)
class _Reader:
    tokens: deque[re.Match[str]]
    own_addresses: Callable[[], Sequence[str]]

    def read_group(self, operator: str | None, depth: int) -> Query | None:
        """Up to its closing bracket. Brackets that are unpaired or too deep count for nothing."""
        choices: list[list[Query]] = []
        after_or, ignored = False, 0
        while self.tokens:
            token = self.tokens.popleft()
            if token["open"] and depth == _DEEPEST:
                ignored += 1
            elif token["close"]:
                if depth and not ignored:
                    break
                ignored = max(0, ignored - 1)
            elif token[0] in ("OR", "AND") and choices:
                after_or = token[0] == "OR"
            elif term := self._read_term(token, operator, depth):
                choices.append([*choices.pop(), term] if after_or else [term])
                after_or = False
        return _join(AllOf, [_join(AnyOf, some) for some in choices])

    def _read_term(self, token: re.Match[str], operator: str | None, depth: int) -> Query | None:
        operator = token["operator"].lower() if token["operator"] else operator
        value = storable(token["word"] or token["quoted"] or "")
        if token["open"]:
            term = self.read_group(operator, depth + 1)
        elif operator in ("from", "to") and value.lower() == "me":
            term = _join(AnyOf, [_interpret(operator, one) for one in self.own_addresses()])
        else:
            term = _interpret(operator, value)
        return Not(term) if term and token["minus"] else term


def _join(kind: type[AllOf] | type[AnyOf], given: Sequence[Query | None]) -> Query | None:
    parts = tuple(filter(None, given))
    return kind(parts) if len(parts) > 1 else next(iter(parts), None)


def _interpret(operator: str | None, value: str) -> Query | None:
    match operator, value.lower():
        case None, _:
            return _read_phrase(value)
        case str(), _ if operator in _FIELDS:
            return _read_phrase(value, _FIELDS[operator])
        case "in", folder:
            return Filed("in", folder)
        case "is", "unread" | "starred" | "muted" as state:
            return Filed("is", state)
        case "label", _:
            return Filed("label", " ".join(unicodedata.normalize("NFC", value).split()))
        case "is", "read":
            return Not(Filed("is", "unread"))
        case "has", "attachment" | "attachments":
            return Phrase((HAS_FILES,))
        case "before" | "after", _ if (moment := read_date(value)) is not None:
            return Before(moment) if operator == "before" else Not(Before(moment))
    return _read_phrase(f"{operator} {value}")


def _read_phrase(text: str, field: str | None = None) -> Phrase | None:
    words = fold(text).split()
    if not words:
        return None
    if is_unspaced(last := words[-1]):
        # In a message the run may go on, and then its last character does not stand alone.
        if len(words) > 1 and words[-2][1:] == last:
            return Phrase(tuple(words[:-1]), field)
        return Phrase(tuple(words), field, is_prefix=True)
    return Phrase(tuple(words), field, is_prefix=text.endswith("*"))
