"""Threads and messages as the rows that stories write in their tables."""

from .cast import Cast
from .person import Person


def thread_row(cast: Cast, person: Person, thread: dict) -> dict:
    """Every field of the API's Thread is a column, beside these."""
    return thread | {
        "person": person.name,
        "messages": thread["message_count"],
        "members": cast.shorts(member["address"] for member in thread["members"]),
        "from": cast.short(thread["last_sender"]["address"]),
    }


def message_row(cast: Cast, message: dict) -> dict:
    """Every field of the API's Message is a column, beside these."""
    is_notice = message["kind"] == "notice"
    return message | {
        "from": cast.short(message["sender"]["address"]),
        "text": _change(cast, message["change"]) if is_notice else message["body"],
        "files": ", ".join(file["name"] for file in message["attachments"]),
    }


def _change(cast: Cast, change: dict) -> str:
    """A notice reads "(added Chris)", "(left Bob)" or "(refused nobody@example.com)"."""
    kinds = [kind for kind in ("added", "left", "refused") if change[kind]]
    return f"({'; '.join(f'{kind} {cast.shorts(change[kind])}' for kind in kinds)})"
