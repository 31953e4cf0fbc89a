"""What a person is shown of their own account."""

from threadpost.accounts.people import Person, aliases_of, update_account
from threadpost.accounts.schemas import Limits, Me
from threadpost.core.transaction import Transaction
from threadpost.protocol.envelope import MAX_ATTACHMENTS, MAX_BODY_BYTES, MAX_MEMBERS


def show_me(tx: Transaction, person: Person) -> Me:
    limits = Limits(
        max_attachment_bytes=tx.settings.max_attachment_bytes,
        max_attachments=MAX_ATTACHMENTS,
        max_body_bytes=MAX_BODY_BYTES,
        max_members=MAX_MEMBERS,
        send_rate_per_day=tx.settings.send_rate_per_day,
    )
    aliases = aliases_of(tx, person.id, person.address)
    return Me(address=person.address, name=person.name, aliases=aliases, limits=limits)


def rename(tx: Transaction, person: Person, name: str) -> Me:
    update_account(tx, person.id, name=name)
    return show_me(tx, person._replace(name=name))
