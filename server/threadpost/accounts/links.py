"""Links that work once.

A link gets its token only at the moment that it is printed or emailed, and only the token's hash is
stored. So no token is ever in the database, not even in the outbox, and a link whose email had to
wait arrives with its whole lifetime ahead of it. An email that is sent twice carries two tokens of
one link, and using either uses up both.
"""

import secrets
from typing import Any, NamedTuple

from sqlalchemy import select

from threadpost.accounts.sessions import hash_token
from threadpost.accounts.tables import link_tokens, links
from threadpost.core.clock import DAY
from threadpost.core.errors import Problem
from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction

SETUP, SIGNUP, RESET, REAL_EMAIL = "setup", "signup", "reset", "real-email"
UNSUBSCRIBE = "unsubscribe"

_REMEMBERED_FOR = 90 * DAY  # so long does an expired link say so, before it is merely unknown

_REFUSALS = {
    "unknown": (404, "This link is not one of ours. Check that the whole of it was copied."),
    "used": (410, "This link has been used, and it works only once."),
    "replaced": (410, "This link was withdrawn, or a newer one took its place."),
    "expired": (410, "This link has expired. Ask for a new one."),
}


class Link(NamedTuple):
    id: int
    purpose: str
    account_id: int | None
    about: dict[str, Any]

    @property
    def owner(self) -> int:
        """For the purposes whose links always have an account."""
        assert self.account_id is not None
        return self.account_id


def new_link(
    tx: Transaction,
    purpose: str,
    lifetime: int,
    account_id: int | None = None,
    *,
    about: dict[str, Any] | None = None,
    url: str | None = None,
) -> Link:
    """The token is added to the end of `url`, which must have a fragment: servers log paths."""
    link = Link(new_row_id(), purpose, account_id, about or {})
    row = {
        "url": url or f"{tx.settings.base_url}/#/{purpose}/",
        "lifetime": lifetime,
        "state": "open",
        "forget_at": tx.now + lifetime + _REMEMBERED_FOR,
    }
    tx.insert(links, [link._asdict() | row])
    return link


def issue_url(tx: Transaction, link_id: int) -> str | None:
    """A URL with a fresh token, whose lifetime starts now. None if the link is no longer open."""
    row = tx.first(select(links).where(links.c.id == link_id, links.c.state == "open"))
    if row is None:
        return None
    token = secrets.token_hex(20)  # letters and digits, so that no mail reader cuts it short
    stored = {"token_hash": hash_token(token), "link_id": link_id}
    tx.insert(link_tokens, [stored | {"expires_at": tx.now + row.lifetime}])
    return f"{row.url}{token}"


def read_link(tx: Transaction, token: str, *purposes: str) -> Link:
    """Changes nothing. A link for another purpose is unknown; with none given, any will do."""
    query = select(links, link_tokens.c.expires_at).join_from(link_tokens, links)
    row = tx.first(query.where(link_tokens.c.token_hash == hash_token(token)))
    if row is None or (purposes and row.purpose not in purposes):
        raise _refusal("unknown")
    if row.state != "open":
        raise _refusal(row.state)
    if row.expires_at <= tx.now:
        raise _refusal("expired")
    return Link(row.id, row.purpose, row.account_id, row.about)


def use_link(tx: Transaction, token: str, *purposes: str) -> Link:
    """If the action fails after this, the link still works."""
    link = read_link(tx, token, *purposes)
    still_open = links.update().where(links.c.id == link.id, links.c.state == "open")
    if not tx.execute(still_open.values(state="used")).rowcount:
        raise _refusal("used")
    return link


def withdraw_links(tx: Transaction, account_id: int, *purposes: str) -> None:
    """An email that waits with one of them is not sent."""
    chosen = (links.c.account_id == account_id) & links.c.purpose.in_(purposes)
    tx.execute(links.update().where(chosen, links.c.state == "open").values(state="replaced"))


def _refusal(reason: str) -> Problem:
    status, detail = _REFUSALS[reason]
    return Problem(status, f"link_{reason}", detail, field="token")
