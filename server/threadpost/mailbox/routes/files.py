from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from threadpost.accounts.gate import Uploader
from threadpost.core.api import Db
from threadpost.core.bodies import spooled_body
from threadpost.core.errors import not_found
from threadpost.files.download import BYTES, Blobs, ByteRange, download
from threadpost.files.names import media_type_of_upload
from threadpost.files.schemas import Attachment
from threadpost.files.stage import Incoming, stage_all
from threadpost.mailbox.storage import reserve_within_quota
from threadpost.mailbox.tickets import SessionOrTicket
from threadpost.threads.gate import find_own_files

router = APIRouter(tags=["Files"])

_WHOLE_OR_PART: dict[int | str, dict[str, Any]] = {200: BYTES, 206: BYTES}


@router.post("/uploads", status_code=201, openapi_extra={"requestBody": BYTES})
async def create_upload(
    name: Annotated[str, Query(min_length=1, max_length=4096)],
    request: Request,
    caller: Uploader,
    db: Db,
    store: Blobs,
) -> Attachment:
    """Store the body as a file, to attach within a day.

    Over the limit for a file is `413 too_large`, and over the account's is `413 quota_exceeded`.
    """
    media_type = media_type_of_upload(request.headers.get("content-type", ""), name)
    limit, folder = db.settings.max_attachment_bytes, db.settings.data_dir
    async with spooled_body(request, limit, folder) as content:
        incoming = [Incoming(content, name, media_type)]
        [file] = await stage_all(db, store, incoming, caller.id, reserve_within_quota)
    return Attachment.of(file)


@router.get("/attachments/{attachment_id}", response_class=Response, responses=_WHOLE_OR_PART)
async def get_attachment(
    attachment_id: str, session: SessionOrTicket, db: Db, store: Blobs, byte_range: ByteRange = None
) -> Response:
    """A file's bytes, or a range of them. One past the end is `416 range_not_satisfiable`."""
    found = await db.read(find_own_files, session.person, [attachment_id])
    if not found:
        raise not_found("attachment")
    return await download(store, found.popitem()[1], byte_range)
