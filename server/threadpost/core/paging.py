"""Lists page by key: a cursor holds the sort key of the last item shown."""

import base64
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel
from pydantic_core import from_json, to_json

from threadpost.core.errors import invalid

Item = TypeVar("Item")

DEFAULT_LIMIT = 50
PageLimit = Annotated[int, Query(ge=1, le=200, description="The most items on a page.")]
PageCursor = Annotated[
    str | None, Query(max_length=1000, description="`next_cursor` of the page before.")
]


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    next_cursor: str | None = None


def write_cursor(*key: int | str) -> str:
    return base64.urlsafe_b64encode(to_json(key)).decode().rstrip("=")


def read_cursor(cursor: str, *types: type[int] | type[str]) -> tuple[Any, ...]:
    try:
        key = from_json(base64.urlsafe_b64decode(cursor + "=="))
    except ValueError:
        key = None
    if isinstance(key, list) and tuple(map(type, key)) == types and all(map(_is_storable, key)):
        return tuple(key)
    raise invalid("cursor", "is not a cursor of this list", "invalid_cursor")


def _is_storable(part: int | str) -> bool:
    return abs(part) < 1 << 63 if isinstance(part, int) else "\0" not in part


def cut_page(
    rows: Sequence[Item], limit: int, key: Callable[[Item], tuple[int | str, ...]]
) -> tuple[Sequence[Item], str | None]:
    """Given up to `limit + 1` rows, the page and the cursor that follows it."""
    return rows[:limit], write_cursor(*key(rows[limit - 1])) if len(rows) > limit else None
