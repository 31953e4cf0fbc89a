from typing import Annotated, Literal

from pydantic import Field

from threadpost.core.addresses import DomainName
from threadpost.core.api import RequestBody, ResponseBody, Timestamp

JobId = Annotated[int, Field(ge=0, lt=1 << 63)]
JobState = Literal["queued", "delayed", "owed", "done", "failed"]


class Attempt(ResponseBody):
    at: Timestamp
    status: int | None
    error: str | None
    detail: str | None


class QueuedJob(ResponseBody):
    id: str
    kind: str
    peer: str | None
    address: str | None
    state: JobState
    envelope_id: str | None
    thread_id: str | None
    message_id: str | None
    recipients: list[str]
    history: bool
    notice: bool
    created_at: Timestamp
    next_attempt_at: Timestamp | None
    error: str | None
    attempts: list[Attempt]


class Retry(RequestBody):
    id: JobId | None = None
    peer: DomainName | None = None


class Retried(ResponseBody):
    jobs: int


class KnownPeer(ResponseBody):
    domain: str
    """Or the pattern of a block."""
    public_key: str | None
    previous_public_keys: list[str]
    extensions: list[str]
    fetched_at: Timestamp | None
    blocked: bool
    paused_until: Timestamp | None


class Storage(ResponseBody):
    blobs: int
    bytes: int
