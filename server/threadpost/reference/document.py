"""Completing FastAPI's OpenAPI document with what holds for every route."""

import json
import re
from collections import Counter
from http import HTTPStatus

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from threadpost.core.api import API_PREFIX
from threadpost.core.problems import MEDIA_TYPE, ProblemDocument
from threadpost.reference.codes import CODES
from threadpost.reference.examples import Schema, example_of

_DESCRIPTION = (
    "Sign in with `POST /api/v1/sessions`, and send the token as `Authorization: Bearer TOKEN`. "
    "Lists page by `limit` and `cursor`. Every failure is a problem document with a stable `code`."
)
_NAMED_PROBLEM = re.compile(r"`([45]\d\d)\s([a-z_]+)`")
_PROBLEM = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}


def write_document(app: FastAPI) -> Schema:
    plain = get_openapi(
        title=app.title, version=app.version, description=_DESCRIPTION, routes=app.routes
    )
    document: Schema = json.loads(re.sub(r"\bPage_(\w+?)_\b", r"\1Page", json.dumps(plain)))
    paths = document["paths"].items()
    document["paths"] = {path: item for path, item in paths if path.startswith(API_PREFIX)}
    schemas = document["components"]["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    schemas["Problem"] = _problem_schema()
    operations = [one for item in document["paths"].values() for one in item.values()]
    _name(operations)
    for operation in operations:
        _add_problems(operation)
        _add_examples(operation, schemas)
    return document


def _problem_schema() -> Schema:
    schema = ProblemDocument.model_json_schema(mode="serialization")
    schema["title"] = "Problem"
    # Not an enum, or a generated client would fail on the first code that is newer than it.
    schema["properties"]["code"] |= {"examples": ["not_found"], "x-known-values": CODES}
    return schema


def _name(operations: list[Schema]) -> None:
    """After the route's function, and its tag too where two functions share a name."""
    uses = Counter(operation["summary"] for operation in operations)
    for operation in operations:
        words = operation["summary"].split()
        if uses[operation["summary"]] > 1:
            words = [*operation["tags"][0].split(), *words]
        operation["operationId"] = "_".join(words).lower()
        operation["summary"] = operation["summary"].capitalize()


def _add_problems(operation: Schema) -> None:
    """Those that its shape implies, and those that its docstring names, as `409 label_exists`."""
    takes = {(one["in"], one["name"]) for one in operation.get("parameters", ())}
    has_body = "requestBody" in operation
    implied = [
        (400, "malformed_request", has_body),
        (401, "unauthorized", "security" in operation),
        (403, "insufficient_scope", "security" in operation),
        (404, "not_found", any(place == "path" for place, _ in takes)),
        (410, "gone", ("header", "idempotency-key") in takes),
        (412, "draft_changed", ("header", "if-match") in takes),
        (413, "too_large", has_body),
        (422, "invalid_request", has_body or bool(takes)),
        (422, "invalid_cursor", ("query", "cursor") in takes),
        (422, "idempotency_key_reused", ("header", "idempotency-key") in takes),
    ]
    codes: dict[int, dict[str, None]] = {}
    named = _NAMED_PROBLEM.findall(operation.get("description", ""))
    for status, code in [*((status, code) for status, code, does in implied if does), *named]:
        codes.setdefault(int(status), {})[code] = None
    responses = operation["responses"]
    responses.pop("422", None)
    for status in sorted(codes):
        description = f"{HTTPStatus(status).phrase}: `{'`, `'.join(codes[status])}`."
        responses[str(status)] = {"description": description, "content": _PROBLEM}
    responses["default"] = {"description": "Any other problem.", "content": _PROBLEM}


def _add_examples(operation: Schema, schemas: dict[str, Schema]) -> None:
    for part in (operation.get("requestBody", {}), *operation["responses"].values()):
        if media := part.get("content", {}).get("application/json"):
            media.setdefault("example", example_of(media["schema"], schemas))
