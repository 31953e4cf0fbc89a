"""The parts that phrases are built from, and the decorators that every step file uses.

{x:Name}      Alice
{x:Who}       Alice, or a short address such as nobody@example.com
{x:People}    Alice, Bob and nobody@example.com -> a list
{x:Domain}    example.com
{x:Domains}   example.com and acme.test -> a list
"{x:Text}"    anything between quotes
{x:Duration}  72 hours -> seconds
{x:Size}      2 MB -> bytes
{x:Answer}    202, or 403 not_a_member
{x:Attaching} nothing, or: attaching "a.pdf" (2 MB) and "b.png" (1 kB) -> [(name, bytes)]
"""

import re
from functools import wraps

import parse
from behave import register_type, step

from .api import Refused
from .waiting import eventually

NAME = r"[A-Z][a-z]+"
DOMAIN = r"[a-z0-9-]+(?:\.[a-z0-9-]+)+"
WHO = rf"(?:{NAME}|[a-z-]+@{DOMAIN})"
SIZE = r"\d+ (?:bytes|kB|MB)"
FILE = rf'"[^"]+" \({SIZE}\)'
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
BYTES = {"bytes": 1, "kB": 1000, "MB": 1000_000}


def action(phrase: str):
    """Something a person does. Also defines `it is refused with {answer} when PHRASE`."""

    def register(act):
        @wraps(act)
        def refused(context, refusal, **arguments):
            try:
                act(context, **arguments)
            except Refused as seen:
                assert seen.answer.startswith(refusal), f"Expected {refusal}. {seen}"
            else:
                raise AssertionError(f"Expected {refusal}, but it was allowed.")

        step(f"it is refused with {{refusal:Answer}} when {phrase}")(refused)
        return step(phrase)(act)

    return register


def outcome(phrase: str):
    """A check that only reads. Also defines `within {duration} PHRASE`, which polls it."""

    def register(check):
        @wraps(check)
        def within(context, deadline, **arguments):
            eventually(context, deadline, lambda: check(context, **arguments))

        step(f"within {{deadline:Duration}} {phrase}")(within)
        return step(phrase)(check)

    return register


def listed(text: str) -> list[str]:
    """The items of "a, b and c"."""
    return re.split(r", | and ", text) if text else []


def in_seconds(text: str) -> int:
    count, unit = text.split()
    return int(count) * SECONDS[unit.removesuffix("s")]


def in_bytes(text: str) -> int:
    count, unit = text.split()
    return int(count) * BYTES[unit]


def _files(text: str) -> list[tuple[str, int]]:
    return [(name, in_bytes(size)) for name, size in re.findall(r'"([^"]+)" \((.+?)\)', text)]


def _list_of(item: str) -> str:
    return rf"{item}(?:(?:, | and ){item})*"


def _part(pattern: str, convert=str):
    return parse.with_pattern(pattern)(lambda text: convert(text))


register_type(
    Name=_part(NAME),
    Who=_part(WHO),
    People=_part(_list_of(WHO), listed),
    Domain=_part(DOMAIN),
    Domains=_part(_list_of(DOMAIN), listed),
    Text=_part(r'[^"]*'),
    Duration=_part(r"\d+ (?:second|minute|hour|day)s?", in_seconds),
    Size=_part(SIZE, in_bytes),
    Answer=_part(r"\d{3}(?: [a-z_]+)?"),
    Attaching=_part(rf"(?: attaching {_list_of(FILE)})?", _files),
)
