"""The little that differs between SQLite and PostgreSQL."""

from collections.abc import Callable, Collection
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from typing import Any, Protocol

from pydantic_core import from_json, to_json
from sqlalchemy import Connection, Engine

Deliver = Callable[[Collection[str]], None]

JSON_CODEC: dict[str, Any] = {
    "json_serializer": lambda value: to_json(value).decode(),
    "json_deserializer": from_json,
}


class Backend(Protocol):
    engine: Engine
    """The engine that writes."""
    is_embedded: bool
    """True when a read never waits, and only one transaction can write at a time."""

    def reading(self) -> AbstractContextManager[Connection]:
        """One consistent snapshot."""

    def writing(self, topics: set[str]) -> AbstractContextManager[Connection]:
        """Commits on leaving, and announces what `topics` then holds to other processes."""

    def listening(self, deliver: Deliver) -> AbstractAsyncContextManager[None]:
        """Passes on what other processes announce."""

    def empty_log(self) -> None:
        """Rid the write-ahead log of erased text, where that is ours to do."""

    def close(self) -> None: ...
