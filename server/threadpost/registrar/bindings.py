"""Which account a real address belongs to (8.3)."""

from typing import Any

from sqlalchemy import ColumnElement, select

from threadpost.accounts.people import CONFIRMED
from threadpost.accounts.tables import accounts
from threadpost.core.clock import DAY, rfc3339
from threadpost.core.transaction import Transaction
from threadpost.protocol.answers import refusal
from threadpost.protocol.registrar import Binding
from threadpost.registrar.tables import bindings

LIFETIME = 90 * DAY


class Record(Binding):
    issued_at: int
    expires_at: int


def bind(tx: Transaction, email_hash: str, source: str, binding: Binding) -> None:
    times = {"issued_at": tx.now, "expires_at": tx.now + LIFETIME}
    tx.put(bindings, [{"hash": email_hash, "source": source} | binding.model_dump() | times])


def unbind(tx: Transaction, email_hash: str, source: str) -> None:
    tx.execute(bindings.delete().where(_of(email_hash, source)))


def _of(email_hash: str, source: str) -> ColumnElement[bool]:
    return (bindings.c.hash == email_hash) & (bindings.c.source == source)


def find_binding(tx: Transaction, email_hash: str, source: str, *, use: bool) -> Record | None:
    """A use makes it last another 90 days."""
    this = _of(email_hash, source) & (bindings.c.expires_at > tx.now)
    if use:
        tx.execute(bindings.update().where(this).values(expires_at=tx.now + LIFETIME))
    row = tx.first(select(bindings).where(this))
    return Record(**row._asdict()) if row else None


def find_own_record(tx: Transaction, email_hash: str, *, use: bool = True) -> Record | None:
    """An account with that confirmed real address, or else a claim that was made here."""
    if row := tx.first(select(accounts).where(accounts.c.real_email_hash == email_hash, CONFIRMED)):
        return Record(canonical=row.address, issued_at=row.created_at, expires_at=tx.now + LIFETIME)
    return find_binding(tx, email_hash, tx.settings.domain, use=use)


def look_up(tx: Transaction, email_hash: str, *, use: bool) -> dict[str, Any]:
    record = find_own_record(tx, email_hash, use=use)
    if record is None:
        raise refusal("not_found", "This Registrar has no record of that address.")
    times = {"issued_at": rfc3339(record.issued_at), "expires_at": rfc3339(record.expires_at)}
    return record.model_dump() | times


def forget_removed_peers(tx: Transaction) -> None:
    """Their word counts for nothing from the moment that they are removed. This only tidies."""
    trusted = [tx.settings.domain, *tx.settings.registrar_peers]
    tx.execute(bindings.delete().where(bindings.c.source.not_in(trusted)))
