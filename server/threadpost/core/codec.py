"""Our own types as the JSON of a text column, several times faster than by pydantic."""

from typing import Generic, TypeVar

from msgspec import json

Value = TypeVar("Value")


class Codec(Generic[Value]):
    def __init__(self, kind: type[Value]) -> None:
        self.read = json.Decoder(kind).decode

    def write(self, value: Value) -> str:
        return json.encode(value).decode()
