"""What has happened to an account's security. An entry has no room for content."""

from sqlalchemy import select

from threadpost.accounts.schemas import AuditEvent, AuditEventName
from threadpost.accounts.tables import audit_events
from threadpost.core.clock import rfc3339
from threadpost.core.ids import new_row_id
from threadpost.core.paging import Page, cut_page, read_cursor
from threadpost.core.transaction import Transaction


def audit(tx: Transaction, account_id: int, event: AuditEventName, ip: str | None) -> int:
    """Without an `ip`, it was the operator's doing. Returns the entry's id."""
    entry_id = new_row_id()
    row = {"account_id": account_id, "id": entry_id, "at": tx.now, "event": event, "ip": ip}
    tx.insert(audit_events, [row])
    return entry_id


def retract(tx: Transaction, account_id: int, entry_id: int) -> None:
    entry = (audit_events.c.account_id == account_id) & (audit_events.c.id == entry_id)
    tx.execute(audit_events.delete().where(entry))


def list_audit(
    tx: Transaction, account_id: int, limit: int, cursor: str | None
) -> Page[AuditEvent]:
    query = select(audit_events).where(audit_events.c.account_id == account_id)
    if cursor is not None:
        query = query.where(audit_events.c.id < read_cursor(cursor, int)[0])
    rows = tx.all(query.order_by(audit_events.c.id.desc()).limit(limit + 1))
    rows, after = cut_page(rows, limit, lambda row: (row.id,))
    items = [AuditEvent(id=str(it.id), at=rfc3339(it.at), event=it.event, ip=it.ip) for it in rows]
    return Page(items=items, next_cursor=after)
