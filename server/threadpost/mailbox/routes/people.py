from fastapi import APIRouter, Request

from threadpost.accounts.gate import Caller, Uploader
from threadpost.core.addresses import TypedAddress
from threadpost.core.api import Db
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.mailbox import block
from threadpost.mailbox.reach import find_reach
from threadpost.mailbox.schemas import AddressReach, Block, BlockedSender, NewBlock

router = APIRouter(tags=["People"])


@router.get("/addresses/{address:path}")
async def get_address(
    address: TypedAddress, request: Request, caller: Uploader, db: Db
) -> AddressReach:
    """How mail to an address would travel. Too many look-ups are `429 rate_limited`."""
    reach = await find_reach(db, request.app.state.directory, caller.id, address)
    return AddressReach(address=address, reach=reach)


@router.get("/blocks")
async def list_blocks(
    caller: Caller, db: Db, limit: PageLimit = DEFAULT_LIMIT, cursor: PageCursor = None
) -> Page[Block]:
    """The people and Domains that the caller has blocked."""
    return await db.read(block.list_blocks, caller.id, limit, cursor)


@router.post("/blocks", status_code=201)
async def create_block(new: NewBlock, caller: Caller, db: Db) -> Block:
    """Block a sender: their new threads go to Spam, and their replies disturb nothing."""
    return await db.write(block.block, caller.id, new.sender)


@router.delete("/blocks/{sender:path}", status_code=204)
async def delete_block(sender: BlockedSender, caller: Caller, db: Db) -> None:
    """Unblock a sender. What is in Spam stays there."""
    await db.write(block.unblock, caller.id, sender)
