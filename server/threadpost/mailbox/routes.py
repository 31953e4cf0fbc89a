from typing import Annotated

from fastapi import APIRouter, Header, Response
from sse_starlette import EventSourceResponse

from threadpost.accounts.gate import Caller, CurrentSession
from threadpost.changes.read import read_feed
from threadpost.changes.schemas import FeedPage
from threadpost.core.api import Db
from threadpost.core.errors import not_found
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.files.download import download
from threadpost.files.routes import BYTES, Blobs
from threadpost.mailbox.events import stream_events
from threadpost.mailbox.folders import list_folders
from threadpost.mailbox.listing import list_folder
from threadpost.mailbox.schemas import Folder, FolderId, ThreadPatch
from threadpost.mailbox.update import update_thread
from threadpost.threads.gate import find_own_files
from threadpost.threads.schemas import Thread
from threadpost.threads.show import show_thread

router = APIRouter(tags=["Mailbox"])


@router.get("/threads")
async def list_threads(
    caller: Caller,
    db: Db,
    folder: FolderId = "inbox",
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Thread]:
    """The threads of a folder, latest activity first."""
    return await db.read(list_folder, caller.id, folder, limit, cursor)


@router.patch("/threads/{thread_id}")
async def patch_thread(thread_id: str, patch: ThreadPatch, caller: Caller, db: Db) -> Thread:
    """File or mark a thread, for the caller alone."""
    return show_thread(await db.write(update_thread, caller, thread_id, patch))


@router.get("/folders")
async def get_folders(caller: Caller, db: Db) -> Page[Folder]:
    """Every folder, with its counts."""
    return Page[Folder](items=await db.read(list_folders, caller.id))


@router.get("/attachments/{attachment_id}", response_class=Response, responses={200: BYTES})
async def get_attachment(
    attachment_id: str,
    caller: Caller,
    db: Db,
    store: Blobs,
    byte_range: Annotated[str | None, Header(alias="Range")] = None,
) -> Response:
    """A file's bytes."""
    found = await db.read(find_own_files, caller, [attachment_id])
    if not found:
        raise not_found("attachment")
    return await download(store, found.popitem()[1], byte_range)


@router.get("/changes")
async def get_changes(
    caller: Caller, db: Db, since: str | None = None, limit: PageLimit = DEFAULT_LIMIT
) -> FeedPage:
    """What changed after a cursor, in commit order. Without `since`, the cursor for now."""
    return await db.read(read_feed, caller.id, since, limit)


@router.get("/events", response_class=Response)
async def get_events(
    session: CurrentSession,
    db: Db,
    since: str | None = None,
    last_event_id: Annotated[str | None, Header()] = None,
) -> Response:
    """The items of `/changes` as server-sent events, from now by default."""
    since = last_event_id or since
    page = await db.read(read_feed, session.person.id, since, 1)
    return EventSourceResponse(stream_events(db, session, since or page.cursor), sep="\n")
