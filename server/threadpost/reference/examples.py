"""An example of any schema, so that no route is without one and none goes out of date."""

from typing import Any

Schema = dict[str, Any]

_ID = "01a3f2c4-5e60-7b1d-9c2a-4f8e6d0b7a31"
_TEXTS = {
    "address": "bob@acme.test",
    "body": "The permit is due on Friday.",
    "body_html": "<p>The permit is due on <b>Friday</b>.</p>",
    "cursor": "42",
    "etag": '"3"',
    "folder": "inbox",
    "id": _ID,
    "ids": _ID,
    "labels": "Work",
    "media_type": "application/pdf",
    "password": "a long passphrase",
    "snippet": "The permit is due on Friday.",
    "subject": "Harbour permit",
}
_WORTH_SHOWING = {"to", "subject", "body", "folder"}


def example_of(schema: Schema, components: dict[str, Schema], name: str = "") -> Any:
    """Of an object, it shows the required fields. A field's own `examples` come first."""
    if "$ref" in schema:
        return example_of(components[schema["$ref"].rpartition("/")[2]], components, name)
    if given := schema.get("examples") or schema.get("enum"):
        return given[0]
    if options := schema.get("anyOf") or schema.get("oneOf"):
        is_moot = {"type": "null"} in options and name not in _TEXTS
        return None if is_moot else example_of(options[0], components, name)
    match schema.get("type"):
        case "object":
            shown = {*schema.get("required", ()), *_WORTH_SHOWING}
            fields = schema.get("properties", {}).items()
            return {key: example_of(one, components, key) for key, one in fields if key in shown}
        case "array":
            return [example_of(schema.get("items", {}), components, name)]
    return schema.get("const", _scalar(schema, name))


def _scalar(schema: Schema, name: str) -> Any:
    match schema.get("type"):
        case "boolean":
            return False
        case "integer" | "number":
            return max(1, int(schema.get("minimum", 1)))
    if schema.get("format") == "date-time":
        return "2027-03-22T09:00:00.000Z"
    last_word = name.rpartition("_")[2]
    return _TEXTS.get(name) or _TEXTS.get(last_word) or name.replace("_", " ").capitalize()
