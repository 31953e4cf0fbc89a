"""Reads the ordinary email that has left the Domains, by SNS or SMTP."""

from dataclasses import dataclass

from .plain_http import plain_client


@dataclass(frozen=True)
class Email:
    number: int
    via: str  # "sns" or "smtp"
    sender: str
    to: list[str]  # Bare addresses.
    subject: str
    text: str
    html: str
    raw: str  # Everything that arrived, headers too.


class MailSink:
    def __init__(self, url: str) -> None:
        self.url = url
        self._http = plain_client(url)

    def messages(self, to: str = "", containing: str = "", after: int = 0) -> list[Email]:
        """Oldest first. `containing` looks everywhere, decoded; `after` is an email's number."""
        query = {"to": to, "containing": containing, "after": after}
        found = self._http.get("/messages", params=query).raise_for_status().json()
        return [Email(**email) for email in found["items"]]
