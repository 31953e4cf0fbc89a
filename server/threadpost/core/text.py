"""People's text, made safe to store: valid Unicode, of a known size, without U+0000."""

from pydantic import AfterValidator
from pydantic_core import PydanticCustomError

NOT_UNICODE = "string_unicode"  # pydantic's own name for this failure


def storable(text: str) -> str:
    """PostgreSQL cannot hold U+0000, so no database of ours does."""
    return text.replace("\0", "\ufffd")


def check_size(text: str, max_bytes: int) -> str:
    try:
        size = len(text) if text.isascii() else len(text.encode())
    except UnicodeEncodeError:
        raise PydanticCustomError(NOT_UNICODE, "holds a lone surrogate") from None
    if size > max_bytes:
        raise ValueError(f"is {size} bytes, and the limit is {max_bytes}")
    return text


def text_up_to(max_bytes: int) -> AfterValidator:
    """For what our own people write. The size that counts is the one that we will send on."""
    return AfterValidator(lambda text: check_size(storable(text), max_bytes))


def clip(text: str, max_bytes: int) -> str:
    return text.encode()[:max_bytes].decode(errors="ignore")
