from typing import get_args

from fastapi import APIRouter

from threadpost.accounts.gate import Caller
from threadpost.accounts.people import Person
from threadpost.core.api import Db
from threadpost.core.database import Database
from threadpost.core.paging import Page
from threadpost.mailbox import folders
from threadpost.mailbox.delete import delete_some
from threadpost.mailbox.schemas import CountedId, Folder, FolderId, Storage
from threadpost.mailbox.storage import measure_storage

router = APIRouter(tags=["Folders"])


@router.get("/folders")
async def list_folders(caller: Caller, db: Db) -> Page[Folder]:
    """The five folders, with their counts."""
    return Page[Folder](items=await db.read(folders.list_folders, caller.id, get_args(FolderId)))


@router.get("/folders/{folder}")
async def get_folder(folder: CountedId, caller: Caller, db: Db) -> Folder:
    """The counts of one folder, or of what is starred, snoozed or in drafts."""
    return (await db.read(folders.list_folders, caller.id, [folder]))[0]


@router.post("/folders/trash/empty", status_code=204)
async def empty_trash(caller: Caller, db: Db) -> None:
    """Delete every thread in the Trash for good."""
    await _empty(db, caller, "trash")


@router.post("/folders/spam/empty", status_code=204)
async def empty_spam(caller: Caller, db: Db) -> None:
    """Delete every thread in Spam for good."""
    await _empty(db, caller, "spam")


async def _empty(db: Database, person: Person, folder: str) -> None:
    while await db.write(delete_some, person, folder):
        pass


@router.get("/storage")
async def get_storage(caller: Caller, db: Db) -> Storage:
    """How much of the quota is used. Past it, mail arrives and writing is refused."""
    return await db.read(measure_storage, caller.id)
