from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request

from threadpost.accounts.gate import Uploader
from threadpost.core.api import Db
from threadpost.core.bodies import spooled_body
from threadpost.files.names import media_type_of_upload
from threadpost.files.schemas import Attachment
from threadpost.files.stage import stage
from threadpost.files.store import BlobStore

router = APIRouter(tags=["Files"])

BYTES = {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}


async def _blob_store(request: Request) -> BlobStore:
    store: BlobStore = request.app.state.blob_store
    return store


Blobs = Annotated[BlobStore, Depends(_blob_store)]


@router.post("/uploads", status_code=201, openapi_extra={"requestBody": BYTES})
async def create_upload(
    name: Annotated[str, Query(min_length=1, max_length=4096)],
    request: Request,
    caller: Uploader,
    db: Db,
    store: Blobs,
) -> Attachment:
    """Store the body as a file, to attach within a day. Over the limit is `413 too_large`."""
    media_type = media_type_of_upload(request.headers.get("content-type", ""), name)
    limit, folder = db.settings.max_attachment_bytes, db.settings.data_dir
    async with spooled_body(request, limit, folder) as content:
        return Attachment.of(await stage(db, store, content, name, media_type, caller.id))
