"""Nobody may use this Domain to flood an inbox."""

from threadpost.accounts.client import Client
from threadpost.core.clock import DAY, HOUR
from threadpost.core.errors import Problem
from threadpost.core.rates import Limit, spend
from threadpost.core.transaction import Transaction


def count_request(tx: Transaction, client: Client) -> None:
    """Raises `429 rate_limited`, which says nothing about any account."""
    spend(tx, [Limit(f"email from {client.network}", 100, HOUR, "requests for an email")])


def without_tag(real_email: str) -> str:
    local_part, _, domain = real_email.rpartition("@")
    return f"{local_part.partition('+')[0]}@{domain}"


def inbox_of(real_email: str) -> str:
    """Many providers ignore dots and whatever follows a `+`, so those spellings count as one."""
    local_part, _, domain = without_tag(real_email).rpartition("@")
    return f"{local_part.replace('.', '')}@{domain}"


def inbox_limits(purpose: str, real_email: str) -> list[Limit]:
    """For each purpose, so that a stranger's sign-ups cannot hold up a reset."""
    key = f"{purpose} {inbox_of(real_email)}"
    return [
        Limit(f"hourly {key}", 3, HOUR, "emails to that address"),
        Limit(f"daily {key}", 10, DAY, "emails to that address"),
    ]


def take_quietly(tx: Transaction, purpose: str, real_email: str) -> bool:
    """For a stranger's request, where a refusal would show that earlier ones had sent email."""
    try:
        spend(tx, inbox_limits(purpose, real_email))
    except Problem:
        return False
    return True
