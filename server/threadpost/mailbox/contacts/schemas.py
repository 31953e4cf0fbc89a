from threadpost.core.api import ResponseBody, Timestamp


class Contact(ResponseBody):
    address: str
    name: str
    """The latest that they went by. It may be empty."""
    written_to: bool
    """Whether the caller has ever written to them."""
    last_message_at: Timestamp
