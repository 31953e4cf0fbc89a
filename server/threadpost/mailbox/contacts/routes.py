from typing import Annotated

from fastapi import APIRouter, Query

from threadpost.accounts.gate import Caller
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import Db
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.mailbox.contacts.listing import list_contacts
from threadpost.mailbox.contacts.remove import remove_contact
from threadpost.mailbox.contacts.schemas import Contact
from threadpost.mailbox.search.follow import catch_up

router = APIRouter(tags=["Contacts"])

Typed = Annotated[
    str, Query(max_length=400, description="The start of a name, of an address, or of their words.")
]


@router.get("/contacts")
async def get_contacts(
    caller: Caller,
    db: Db,
    q: Typed = "",
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Contact]:
    """People that the caller has had mail with: those written to first, then the most recent."""
    await catch_up(db)
    return await db.read_at_length(list_contacts, caller.id, q, limit, cursor)


@router.delete("/contacts/{address:path}", status_code=204)
async def delete_contact(address: TypedAddress, caller: Caller, db: Db) -> None:
    """Stop suggesting someone, until there is newer mail with them."""
    await catch_up(db)
    await db.write(remove_contact, caller.id, address)
