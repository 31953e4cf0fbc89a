from typing import Annotated

from fastapi import APIRouter, Header, Response

from threadpost.accounts.gate import Drafter, DraftingSession, Sender
from threadpost.core.api import Db
from threadpost.core.idempotency import IdempotencyKey, write_once
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.mailbox.drafts import read, save, send
from threadpost.mailbox.drafts.schemas import Draft, DraftFields
from threadpost.threads.compose import clean_html
from threadpost.threads.schemas import Message

router = APIRouter(prefix="/drafts", tags=["Drafts"])

IfMatch = Annotated[
    str | None, Header(description="The draft's `etag`. A stale one is `412 draft_changed`.")
]


async def _cleaned(fields: DraftFields) -> DraftFields:
    if fields.body_html is None:
        return fields
    return fields.model_copy(update={"body_html": await clean_html(fields.body_html)})


def _tagged(response: Response, draft: Draft) -> Draft:
    response.headers["ETag"] = draft.etag
    return draft


@router.get("")
async def list_drafts(
    caller: Drafter,
    db: Db,
    thread_id: str | None = None,
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[Draft]:
    """Every draft, or the replies to one thread, last changed first."""
    return await db.read_at_length(read.list_drafts, caller.id, thread_id, limit, cursor)


@router.post("", status_code=201)
async def create_draft(
    fields: DraftFields, session: DraftingSession, once: IdempotencyKey, db: Db, response: Response
) -> Draft:
    """Save a new draft. One with a time is checked now as a send would be, and sent then."""
    action = save.create_draft, session, await _cleaned(fields)
    return _tagged(response, await write_once(db, once, session.person.id, Draft, *action))


@router.get("/{draft_id}")
async def get_draft(draft_id: str, caller: Drafter, db: Db, response: Response) -> Draft:
    """One draft."""
    return _tagged(response, await db.read(read.read_draft, caller.id, draft_id))


@router.patch("/{draft_id}")
async def update_draft(
    draft_id: str,
    fields: DraftFields,
    session: DraftingSession,
    db: Db,
    response: Response,
    if_match: IfMatch = None,
) -> Draft:
    """Change some fields. `send_at: null` undoes a send, and `404` then means that it has gone."""
    draft = await db.write(save.update_draft, session, draft_id, if_match, await _cleaned(fields))
    return _tagged(response, draft)


@router.delete("/{draft_id}", status_code=204)
async def delete_draft(
    draft_id: str, session: DraftingSession, db: Db, if_match: IfMatch = None
) -> None:
    """Discard a draft, with its files."""
    await db.write(save.discard_draft, session, draft_id, if_match)


@router.post("/{draft_id}/send", status_code=201)
async def send_draft(
    draft_id: str, caller: Sender, once: IdempotencyKey, db: Db, if_match: IfMatch = None
) -> Message:
    """Send a draft now. Either it becomes a message, or it stays as it was."""
    action = send.send_draft, caller, draft_id, if_match
    return await write_once(db, once, caller.id, Message, *action)
