"""The field types that every kind of envelope shares (5.3), and reading a document into one."""

import json
import re
from datetime import datetime
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, ValidationError

from threadpost.core.clock import from_datetime
from threadpost.core.ids import UUID_PATTERN
from threadpost.core.json_width import is_too_wide
from threadpost.core.problems import name_field, name_reason
from threadpost.core.text import NOT_UNICODE, check_size, storable
from threadpost.protocol.answers import refusal
from threadpost.protocol.file_data import cut_out_data

_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", re.ASCII)
_MOST_JSON_TOKENS = 2_000_000


class Wire(BaseModel):
    """Nothing is coerced, and unknown fields are ignored."""

    model_config = ConfigDict(strict=True, frozen=True)


Model = TypeVar("Model", bound=BaseModel)


def _read_timestamp(text: object) -> int:
    if not (isinstance(text, str) and _TIMESTAMP.fullmatch(text)):
        raise ValueError("is not an RFC 3339 time that ends in Z")
    return from_datetime(datetime.fromisoformat(text.replace(":60", ":59")))  # a leap second


def wire_text(max_bytes: int) -> AfterValidator:
    return AfterValidator(lambda text: storable(check_size(text, max_bytes)))


WireId = Annotated[str, Field(pattern=f"^{UUID_PATTERN}$")]
WireTime = Annotated[int, PlainValidator(_read_timestamp)]


def read_json(body: bytes | memoryview) -> Any:
    """A long string under the key `data` may come back as a view of its bytes."""
    text, cut = cut_out_data(memoryview(body))
    if is_too_wide(text, _MOST_JSON_TOKENS):
        raise refusal("malformed_envelope", "The body holds too many JSON values.")
    cut.reverse()
    try:
        return json.loads(text.decode(), parse_constant=partial(_put_back, cut))
    except (ValueError, RecursionError) as error:
        raise refusal("malformed_envelope", f"The body is not JSON in UTF-8: {error}.") from None


def _put_back(cut: list[memoryview], _stand_in: str) -> memoryview:
    if not cut:
        raise ValueError("NaN and Infinity are not values")
    return cut.pop()


def without_nulls(value: Any, depth: int = 5) -> Any:
    """Many encoders write null for a field that is absent. Nothing of ours lies deeper."""
    if depth and isinstance(value, dict):
        return {key: without_nulls(one, depth - 1) for key, one in value.items() if one is not None}
    if depth and isinstance(value, list):
        return [without_nulls(one, depth - 1) for one in value]
    return value


def read_model(model: type[Model], document: Any) -> Model:
    if not isinstance(document, dict):
        raise refusal("malformed_envelope", "Expected a JSON object.")
    try:
        return model.model_validate(document)
    except ValidationError as error:
        faults = error.errors(include_input=False, include_url=False)
        if (tidied := without_nulls(document)) != document:
            return read_model(model, tidied)
        fault = min(faults, key=lambda fault: fault["type"] != NOT_UNICODE)
        code = "malformed_envelope" if fault["type"] == NOT_UNICODE else "schema_violation"
        field = name_field(fault["loc"]) or "envelope"
        raise refusal(code, f"{field}: {name_reason(fault)}") from None
