from pydantic import ConfigDict

from threadpost.core.api import ResponseBody


class FeedItem(ResponseBody):
    """A hint to fetch something again. Other fields name what, such as `message_id`."""

    model_config = ConfigDict(extra="allow")

    type: str
    """Such as `message.created`. Ignore a type that you do not know."""
    cursor: str
    thread_id: str | None = None


class FeedPage(ResponseBody):
    items: list[FeedItem]
    cursor: str
    has_more: bool
