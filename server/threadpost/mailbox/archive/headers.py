"""Reading the headers of ordinary email, as mail programs really write them."""

import re
from contextlib import suppress
from datetime import UTC
from email import policy
from email.utils import getaddresses, parsedate_to_datetime
from functools import lru_cache

from threadpost.core.addresses import MAX_ADDRESS_BYTES, normal_address
from threadpost.core.clock import from_datetime
from threadpost.core.text import clip, storable
from threadpost.mailbox.search.dates import read_date
from threadpost.protocol.envelope import MAX_MEMBERS, MAX_NAME_BYTES

_LONGEST_HEADER = 20_000  # the standard library's parsers slow down sharply on far longer ones
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_LATEST = 253_402_300_799_000  # the end of the year 9999
# What programs mean by these names.
_SUPERSETS = {
    "iso-8859-1": "cp1252",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso-8859-8",
}


def decode(content: bytes, charset: str | None = None) -> str:
    """Mail often names the wrong charset. Text that is valid UTF-8 by chance is much rarer."""
    charset = _SUPERSETS.get(charset or "", charset)
    for name in (charset, "utf-8") if content.isascii() else ("utf-8", charset):
        with suppress(LookupError, ValueError):
            return storable(content.decode(name or "utf-8").encode().decode())
    is_damaged_utf8 = not content.decode(errors="ignore").isascii()
    return storable(content.decode("utf-8" if is_damaged_utf8 else "cp1252", "replace"))


def read_raw(value: str) -> str:
    """A header as the parser gave it, on one line."""
    return " ".join(decode(value[:_LONGEST_HEADER].encode(errors="surrogateescape")).split())


def read_words(text: str) -> str:
    """With its encoded words (RFC 2047) decoded."""
    if "=?" in text:
        text = str(policy.default.header_factory("subject", text))
    return " ".join(storable(text.encode(errors="replace").decode()).split())


@lru_cache(maxsize=256)
def read_people(text: str) -> tuple[tuple[str, str], ...]:
    """Pairs of address and name. What is no address of ours is kept as it was written."""
    people = []
    for name, address in getaddresses([text])[:MAX_MEMBERS]:
        with suppress(ValueError):
            address = normal_address(address)
        if address:
            people.append(
                (clip(address, MAX_ADDRESS_BYTES), clip(read_words(name), MAX_NAME_BYTES))
            )
    return tuple(people)


def read_ids(text: str) -> list[str]:
    return _MESSAGE_ID.findall(text) or text.split()[:1]


def read_time(text: str) -> int | None:
    try:
        time = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return _read_other_time(text)
    return _within_reason(from_datetime(time.replace(tzinfo=time.tzinfo or UTC)))


def _read_other_time(text: str) -> int | None:
    """Such as 2027-01-04T09:30:00Z. One that could be read in two ways is none."""
    return _within_reason(read_date(text)) if text else None


def _within_reason(moment: int | None) -> int | None:
    return moment if moment is not None and 0 <= moment <= _LATEST else None
