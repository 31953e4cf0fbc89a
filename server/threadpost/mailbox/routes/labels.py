from fastapi import APIRouter

from threadpost.accounts.gate import Caller
from threadpost.core.api import Db
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.mailbox import labels, relabel
from threadpost.mailbox.schemas import Label, LabelName, LabelPatch, NewLabel

router = APIRouter(prefix="/labels", tags=["Labels"])


@router.get("")
async def list_labels(
    caller: Caller, db: Db, limit: PageLimit = DEFAULT_LIMIT, cursor: PageCursor = None
) -> Page[Label]:
    """The caller's labels by name, with their counts."""
    return await db.read(labels.list_labels, caller.id, limit, cursor)


@router.post("", status_code=201)
async def create_label(new: NewLabel, caller: Caller, db: Db) -> Label:
    """Make a label. A name that is taken, in any case, is `409 label_exists`."""
    return await db.write(labels.create_label, caller.id, new)


@router.get("/{name:path}")
async def get_label(name: LabelName, caller: Caller, db: Db) -> Label:
    """One label."""
    return await db.read(labels.get_label, caller.id, name)


@router.patch("/{name:path}")
async def update_label(name: LabelName, patch: LabelPatch, caller: Caller, db: Db) -> Label:
    """Recolour a label, or rename it on every thread. A taken name is `409 label_exists`."""
    return await relabel.update_label(db, caller.id, name, patch)


@router.delete("/{name:path}", status_code=204)
async def delete_label(name: LabelName, caller: Caller, db: Db) -> None:
    """Delete a label. Its threads stay."""
    await relabel.delete_label(db, caller.id, name)
