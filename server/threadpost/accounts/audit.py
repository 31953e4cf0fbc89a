"""What has happened to an account's security. An entry has no room for content."""

from threadpost.accounts.tables import audit_events
from threadpost.core.ids import new_row_id
from threadpost.core.transaction import Transaction


def audit(tx: Transaction, account_id: int, event: str, ip: str | None) -> None:
    """Without an `ip`, it was the operator's doing."""
    row = {"account_id": account_id, "id": new_row_id(), "at": tx.now, "event": event, "ip": ip}
    tx.insert(audit_events, [row])
