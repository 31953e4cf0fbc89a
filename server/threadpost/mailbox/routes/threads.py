from typing import Annotated

from fastapi import APIRouter, Query

from threadpost.accounts.gate import Caller
from threadpost.core.api import Db
from threadpost.core.express import express
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.mailbox import delete, update
from threadpost.mailbox.listing import list_folder, shelf_for
from threadpost.mailbox.schemas import BatchPatch, LabelName, ListId, ThreadIds, ThreadPatch
from threadpost.mailbox.search.find import Search, search_threads
from threadpost.mailbox.search.follow import catch_up
from threadpost.threads.schemas import Thread
from threadpost.threads.show import show_thread

router = APIRouter(prefix="/threads", tags=["Threads"])


@router.get("")
@express
async def list_threads(
    caller: Caller,
    db: Db,
    folder: ListId | None = None,
    label: LabelName | None = None,
    q: Annotated[str, Query(max_length=2000, description="A search.")] = "",
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Thread]:
    """Threads, latest activity first; with words or dates in `q`, newest match first.

    The Inbox by default. With `label` or `q`, everything but Trash and Spam by default.
    """
    if q.strip():
        await catch_up(db)
        asked = Search(caller.id, q, limit, cursor, folder, label)
        return await db.read_at_length(search_threads, asked)
    if shelf := shelf_for(folder, label):  # its filter may pass over many threads
        return await db.read_at_length(list_folder, caller.id, folder, shelf, limit, cursor)
    return await db.read(list_folder, caller.id, folder or "inbox", None, limit, cursor)


@router.patch("/{thread_id}")
async def update_thread(thread_id: str, patch: ThreadPatch, caller: Caller, db: Db) -> Thread:
    """File, mark, label or snooze a thread, for the caller alone."""
    [seat] = await db.write(update.update_threads, caller, [thread_id], patch)
    return show_thread(seat)


@router.post("/batch")
async def update_threads(batch: BatchPatch, caller: Caller, db: Db) -> Page[Thread]:
    """Make one change to several threads: to all of them, or to none."""
    seats = await db.write(update.update_threads, caller, batch.ids, batch.patch)
    return Page[Thread](items=[show_thread(seat) for seat in seats])


@router.delete("/{thread_id}", status_code=204)
async def delete_thread(thread_id: str, caller: Caller, db: Db) -> None:
    """Leave a thread and drop the caller's copy for good. To keep it, move it to the Trash."""
    await db.write(delete.delete_threads, caller, [thread_id])


@router.post("/batch/delete", status_code=204)
async def delete_threads(batch: ThreadIds, caller: Caller, db: Db) -> None:
    """Delete several threads for good: all of them, or none."""
    await db.write(delete.delete_threads, caller, batch.ids)
