from typing import Any

from pydantic import ConfigDict

from threadpost.core.api import ResponseBody

_SOMETIMES = {
    "message_id": ("string", "With `message.*`, and with the `draft.deleted` of a sent draft."),
    "arrival": ("integer", "With `message.created`."),
    "history": ("boolean", "The message is an old one, sent because someone joined."),
    "notice": ("boolean", "The message only changes the members."),
    "notify": ("boolean", "The person would want to be told of this."),
    "draft_id": ("string", "With `draft.*`."),
    "sent": ("boolean", "With `draft.deleted`, if the draft became a message."),
    "label_id": ("string", "With `label.*`."),
    "sender": ("string", "With `block.*`."),
}


def _describe_extras(schema: dict[str, Any]) -> None:
    """They are not fields, so that an item carries only those that it has."""
    for name, (kind, description) in _SOMETIMES.items():
        schema["properties"][name] = {"type": kind, "description": description}


class FeedItem(ResponseBody):
    """A hint to fetch something again. Other fields name what, such as `message_id`."""

    model_config = ConfigDict(extra="allow", json_schema_extra=_describe_extras)

    type: str
    """Such as `message.created`. Ignore a type that you do not know."""
    cursor: str
    thread_id: str | None = None


class FeedPage(ResponseBody):
    items: list[FeedItem]
    cursor: str
    has_more: bool
