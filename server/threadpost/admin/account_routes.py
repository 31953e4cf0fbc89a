from fastapi import APIRouter

from threadpost.accounts import manage
from threadpost.accounts.listing import list_accounts
from threadpost.accounts.passwords import hash_password, off_the_loop
from threadpost.accounts.schemas import Account, AccountToSetUp, NewAccount, NewAlias, OperatorReset
from threadpost.admin.delete_account import delete_step, get_by_own_address
from threadpost.admin.remove_alias import remove_alias
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import Db
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit

router = APIRouter(prefix="/accounts")


async def _hash(password: str | None) -> str | None:
    return await off_the_loop(hash_password, password) if password else None


@router.get("")
async def get_accounts(
    db: Db,
    address: TypedAddress | None = None,
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Account]:
    return await db.read_at_length(list_accounts, limit, cursor, address)


@router.post("", status_code=201)
async def post_account(new: NewAccount, db: Db) -> AccountToSetUp:
    return await db.write(manage.add_account, new, await _hash(new.password))


@router.post("/{address:path}/disable")
async def post_disable(address: TypedAddress, db: Db) -> Account:
    """It still receives mail. Its sessions, tokens and streams end at once."""
    return await db.write(manage.disable, address)


@router.post("/{address:path}/enable")
async def post_enable(address: TypedAddress, db: Db) -> Account:
    return await db.write(manage.enable, address)


@router.post("/{address:path}/reset-password")
async def post_reset(
    address: TypedAddress, db: Db, reset: OperatorReset | None = None
) -> AccountToSetUp:
    reset = reset or OperatorReset()
    hashed = await _hash(reset.password)
    return await db.write(manage.reset_password, address, hashed, remove_totp=reset.remove_totp)


@router.post("/{address:path}/aliases")
async def post_alias(address: TypedAddress, new: NewAlias, db: Db) -> Account:
    return await db.write(manage.add_alias, address, new.alias)


@router.delete("/{address:path}/aliases/{alias:path}", status_code=204)
async def delete_alias(address: TypedAddress, alias: TypedAddress, db: Db) -> None:
    """It leaves its threads, and mail to it bounces."""
    await remove_alias(db, address, alias)


@router.delete("/{address:path}", status_code=204)
async def delete_account(address: TypedAddress, db: Db) -> None:
    """For good. It takes the account's own address, not an alias."""
    person = await db.read(get_by_own_address, address)
    while not await db.write(delete_step, person.id):
        pass
