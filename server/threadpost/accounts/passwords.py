"""Argon2id, at the cost that OWASP recommends: 19 MiB and two passes."""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Annotated, TypeVar

from nacl.exceptions import InvalidkeyError
from nacl.pwhash import argon2id
from pydantic import AfterValidator, Field

from threadpost.core.settings import MIB
from threadpost.core.text import check_size

Result = TypeVar("Result")

MIN_LENGTH = 8
MAX_BYTES = 1024

Password = Annotated[str, AfterValidator(lambda text: check_size(text, MAX_BYTES))]
NewPassword = Annotated[Password, Field(min_length=MIN_LENGTH)]

_hashers = ThreadPoolExecutor(2, "passwords")  # bounds the memory that a flood can take


def hash_password(password: str) -> str:
    return argon2id.str(_as_bytes(password), opslimit=2, memlimit=19 * MIB).decode()


def password_matches(password_hash: str | None, password: str) -> bool:
    """Takes as long without a hash, so that timing does not tell who has an account."""
    try:
        argon2id.verify((password_hash or _decoy()).encode(), _as_bytes(password))
    except InvalidkeyError:
        return False
    return password_hash is not None


async def off_the_loop(work: Callable[..., Result], *args: str | None) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_hashers, work, *args)


def _as_bytes(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFC", password).encode()


@cache
def _decoy() -> str:
    return hash_password("")
