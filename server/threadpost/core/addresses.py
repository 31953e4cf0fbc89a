"""Addresses and DNS names, in the one normal form in which they are stored and compared."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated

import idna
from pydantic import AfterValidator, Field

DAEMON = "mailer-daemon"
MAX_ADDRESS_BYTES = 320

_ATOM = r'[^\s.@<>()\[\]\\,;:"]+'
_LOCAL_PART = re.compile(rf"{_ATOM}(\.{_ATOM})*")
_NAMED = re.compile(r'(?:"[^"]*"|[^<>"])*<([^<>]*)>')


@lru_cache(maxsize=1024)
def normal_domain(text: str) -> str:
    """Lower-case IDNA 2008 A-labels. An IP address is not a Domain's name."""
    try:
        name = idna.encode(text.strip(), uts46=True).decode().removesuffix(".")
    except UnicodeError as error:
        raise ValueError(f"{text[:80]!r} is not a DNS name") from error
    if "." not in name or not name.rpartition(".")[2][0].isalpha():
        raise ValueError(f"{text[:80]!r} is not a DNS name like acme.test")
    return name


@lru_cache(maxsize=4096)
def normal_address(text: str) -> str:
    local_part, at, domain = text.rpartition("@")
    local_part = unicodedata.normalize("NFC", local_part.lower())
    if not (at and local_part.isprintable() and _LOCAL_PART.fullmatch(local_part)):
        raise ValueError(f"{text[:80]!r} is not an address like name@acme.test")
    address = f"{local_part}@{normal_domain(domain)}"
    if len(address.encode()) > MAX_ADDRESS_BYTES:
        raise ValueError(f"an address is at most {MAX_ADDRESS_BYTES} bytes")
    return address


def typed_address(text: str) -> str:
    """An address as people type it: any case, spaces around, or `Name <a@b.test>`."""
    text = text.strip()
    if named := _NAMED.fullmatch(text):
        text = named[1].strip()
    return normal_address(text.removeprefix("mailto:"))


def domain_of(address: str) -> str:
    return address.rpartition("@")[2]


def daemon_of(domain: str) -> str:
    return f"{DAEMON}@{domain}"


def is_daemon(address: str) -> bool:
    return address.startswith(f"{DAEMON}@")


DomainName = Annotated[str, Field(max_length=255), AfterValidator(normal_domain)]
Address = Annotated[str, Field(max_length=MAX_ADDRESS_BYTES), AfterValidator(normal_address)]
TypedAddress = Annotated[
    str, Field(max_length=1000, examples=["bob@acme.test"]), AfterValidator(typed_address)
]
