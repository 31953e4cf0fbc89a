"""The base64 of files (7), handled a little at a time.

Parsing or decoding 35 MB in one call holds Python's lock, and so every request, for a tenth of a
second. So long `data` strings are cut out of a body before it is parsed, and never copied.
"""

import re
import string
from collections.abc import Iterator

from pybase64 import b64decode

STAND_IN = b"NaN"
"""It is not JSON, so no honest body has one, and the parser asks what to put in its place."""

_STEP = 64 * 1024  # whole groups of base64
_BASE64 = f"{string.ascii_letters}{string.digits}+/=".encode()
# A quote after a letter is not escaped, so in valid JSON this is a key's end and its value's start.
_LONG_DATA = re.compile(rb'"data"\s*+:\s*+"(?=[%s]{1024})' % _BASE64)


def cut_out_data(body: memoryview) -> tuple[bytes, list[memoryview]]:
    """The body with stand-ins, and the strings that they stand for. Only base64 is cut."""
    kept, cut = [], []
    kept_from = position = 0
    while found := _LONG_DATA.search(body, position):
        position = _end_of_base64(body, found.end())
        if bytes(body[position : position + 1]) == b'"':
            kept.append(body[kept_from : found.end() - 1])
            cut.append(body[found.end() : position])
            kept_from = position + 1
    return STAND_IN.join([*kept, body[kept_from:]]), cut


def _end_of_base64(body: memoryview, start: int) -> int:
    for at in range(start, len(body), _STEP):
        part = bytes(body[at : at + _STEP])
        if others := part.translate(None, _BASE64):
            return at + part.index(others[0])
    return len(body)


def decode_data(data: memoryview) -> Iterator[bytes]:
    """Raises ValueError unless it is padded base64."""
    for at in range(0, len(data), _STEP):
        if at and data[at - 1] == ord("="):
            raise ValueError("has padding in its middle")
        yield b64decode(data[at : at + _STEP], validate=True)
