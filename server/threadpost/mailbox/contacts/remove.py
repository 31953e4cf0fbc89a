"""Removing a contact. The row stays, or indexing old mail again would bring them back."""

from threadpost.core.errors import not_found
from threadpost.core.transaction import Transaction
from threadpost.mailbox.contacts.listing import is_kept
from threadpost.mailbox.contacts.tables import contacts


def remove_contact(tx: Transaction, account_id: int, address: str) -> None:
    this = (contacts.c.account_id == account_id) & (contacts.c.address == address)
    removal = contacts.update().where(this, is_kept).values(removed_at=contacts.c.last_message_at)
    if not tx.execute(removal).rowcount:
        raise not_found("contact")
