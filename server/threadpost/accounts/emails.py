"""Ordinary email. It carries links, and never the subject, body or files of a message."""

from typing import Any, NamedTuple

from threadpost.accounts.links import Link, issue_url
from threadpost.core.errors import Problem
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, enqueue

EMAIL = "email"
"""The kind of job, and its lane."""
ENCODED_WORD = "=?"
"""Mail libraries decode what follows it in a header (RFC 2047), line breaks included."""


class Letter(NamedTuple):
    to: str
    template: str
    values: dict[str, Any]


def send_email(tx: Transaction, to: str, template: str, /, **values: Link | str | int) -> None:
    """Queue `templates/{template}`. The template sees each Link among the values as its URL."""
    payload = {
        "recipients": [to],
        "template": template,
        "values": {name: one for name, one in values.items() if not isinstance(one, Link)},
        "links": {name: one.id for name, one in values.items() if isinstance(one, Link)},
    }
    enqueue(tx, [Job(EMAIL, EMAIL, payload, address=to)])


def write_letter(tx: Transaction, job: Job) -> Letter | None:
    """None if one of its links was used or withdrawn while it waited."""
    urls = {name: issue_url(tx, link_id) for name, link_id in job.payload["links"].items()}
    if None in urls.values():
        return None
    [to] = job.payload["recipients"]
    return Letter(to, job.payload["template"], job.payload["values"] | urls)


def require_email(tx: Transaction) -> None:
    if tx.settings.mail_url is None:
        detail = "This Domain sends no ordinary email. Ask its operator."
        raise Problem(403, "email_unavailable", detail)
