from typing import Annotated

from fastapi import APIRouter, Header, Response
from sse_starlette import EventSourceResponse

from threadpost.accounts.gate import Caller, ReadingSession
from threadpost.changes.read import read_feed
from threadpost.changes.schemas import FeedPage
from threadpost.core.api import Db
from threadpost.core.paging import DEFAULT_LIMIT, PageLimit
from threadpost.mailbox.events import stream_events
from threadpost.mailbox.schemas import NewTicket, Ticket
from threadpost.mailbox.tickets import SessionOrTicket, issue_ticket

router = APIRouter(tags=["Changes"])

_EVENTS = {"content": {"text/event-stream": {"schema": {"type": "string"}}}}


@router.get("/changes")
async def list_changes(
    caller: Caller, db: Db, since: str | None = None, limit: PageLimit = DEFAULT_LIMIT
) -> FeedPage:
    """What changed after a cursor, in commit order. Without `since`, the cursor for now.

    A cursor that is over 30 days old is `410 cursor_expired`.
    """
    return await db.read(read_feed, caller.id, since, limit)


@router.get("/events", response_class=Response, responses={200: _EVENTS})
async def stream_changes(
    session: SessionOrTicket,
    db: Db,
    since: str | None = None,
    last_event_id: Annotated[str | None, Header()] = None,
) -> Response:
    """The items of `/changes` as server-sent events, from now by default.

    The stream ends with its session. An old cursor is `410 cursor_expired`.
    """
    since = last_event_id or since
    page = await db.read(read_feed, session.person.id, since, 1)
    return EventSourceResponse(stream_events(db, session, since or page.cursor), sep="\n")


@router.post("/tickets", status_code=201)
async def create_ticket(new: NewTicket, session: ReadingSession, db: Db) -> Ticket:
    """A short-lived URL for one attachment or for `/events`, where a browser can send no header."""
    return await db.write(issue_ticket, session, new.path)
