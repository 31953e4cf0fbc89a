"""Identifiers: UUIDs for the wire and the API, and integers for rows."""

import re
import secrets
import threading
import time

from uuid_utils import uuid4

UUID_PATTERN = "[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"
_UUID = re.compile(UUID_PATTERN)

_ROW_EPOCH_MICROSECONDS = 1_767_225_600_000_000  # 2026; 51 bits of microseconds last until 2097
_TAG_BITS = 12


def new_uuid(moment: int) -> str:
    """A version 7 UUID whose time bits are exactly `moment`."""
    digits = f"{moment:012x}"
    return f"{digits[:8]}-{digits[8:]}-7{str(uuid4())[15:]}"


def is_uuid(text: str) -> bool:
    return _UUID.fullmatch(text) is not None


class _RowIds:
    """Growing 63-bit ids that cost no query, so that related rows can be inserted in bulk.

    Two processes collide only if they drew the same tag and ask in the same microsecond.
    The primary key then refuses one of them, and the writer runs that action again.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._tag = secrets.randbits(_TAG_BITS)
        self._tick = 0

    def __call__(self) -> int:
        with self._lock:
            self._tick = max(self._tick + 1, time.time_ns() // 1000 - _ROW_EPOCH_MICROSECONDS)
            return self._tick << _TAG_BITS | self._tag


new_row_id = _RowIds()
