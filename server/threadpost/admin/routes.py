from typing import Annotated

from fastapi import APIRouter, Query, Request

from threadpost.admin import account_routes
from threadpost.admin.peers import list_peers, refresh_peer
from threadpost.admin.queue import JobFilter, list_jobs
from threadpost.admin.schemas import JobId, KnownPeer, QueuedJob, Retried, Retry, Storage
from threadpost.admin.storage import measure_storage
from threadpost.core.addresses import DomainName, TypedAddress
from threadpost.core.api import Db
from threadpost.core.paging import DEFAULT_LIMIT, Page, PageCursor, PageLimit
from threadpost.outbox.intervene import drop, retry_now
from threadpost.peers.allowlist import block, unblock
from threadpost.peers.pins import forget

router = APIRouter(prefix="/admin")
router.include_router(account_routes.router)


@router.get("/queue")
async def get_queue(
    db: Db,
    address: TypedAddress | None = None,
    peer: DomainName | None = None,
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[QueuedJob]:
    """Unfinished jobs, oldest first. `address` is their author's."""
    return await db.read_at_length(list_jobs, JobFilter(False, address, peer), limit, cursor)


@router.get("/envelopes")
async def get_envelopes(
    db: Db,
    address: TypedAddress | None = None,
    peer: DomainName | None = None,
    limit: PageLimit = DEFAULT_LIMIT,
    cursor: PageCursor = None,
) -> Page[QueuedJob]:
    """Outgoing envelopes, finished ones too."""
    return await db.read_at_length(list_jobs, JobFilter(True, address, peer), limit, cursor)


@router.post("/queue/retry")
async def post_retry(db: Db, which: Retry | None = None) -> Retried:
    """Try failing jobs now: one, a peer's, or all."""
    which = which or Retry()
    return Retried(jobs=await db.write(retry_now, which.id, which.peer))


@router.delete("/queue/{job_id}", status_code=204)
async def delete_job(job_id: JobId, db: Db) -> None:
    """Give up on a job. Its author gets a bounce."""
    await db.write(drop, job_id)


@router.get("/peers")
async def get_peers(
    db: Db, limit: PageLimit = DEFAULT_LIMIT, cursor: PageCursor = None
) -> Page[KnownPeer]:
    return await db.read_at_length(list_peers, limit, cursor)


@router.post("/peers/{domain}/refresh")
async def post_refresh(domain: DomainName, request: Request, db: Db) -> KnownPeer:
    return await refresh_peer(db, request.app.state.directory, domain)


@router.post("/peers/{pattern}/block", status_code=204)
async def post_block(pattern: str, db: Db) -> None:
    """A DNS name, or `*.spam.test` for every name under it."""
    await db.write(block, pattern)


@router.post("/peers/{pattern}/unblock", status_code=204)
async def post_unblock(pattern: str, db: Db) -> None:
    await db.write(unblock, pattern)


@router.delete("/peers/{domain}", status_code=204)
async def delete_peer(domain: DomainName, db: Db) -> None:
    """Forget its pinned descriptor, so that the next one is trusted as the first."""
    await db.write(forget, domain)


@router.get("/storage")
async def get_storage(
    db: Db, sha256: Annotated[str | None, Query(pattern="^[0-9a-f]{64}$")] = None
) -> Storage:
    return await db.read_at_length(measure_storage, sha256)
