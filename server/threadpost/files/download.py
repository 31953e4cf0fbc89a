"""Serving a file, whole or by range, in a way that no browser will run."""

import asyncio
import itertools
import re
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Header, Request, Response
from fastapi.responses import StreamingResponse

from threadpost.core.errors import Problem
from threadpost.core.problems import problem_response
from threadpost.files.holds import File
from threadpost.files.store import BlobStore

_ONE_RANGE = re.compile(r"bytes=(\d{1,18})?-(\d{1,18})?", re.ASCII | re.IGNORECASE)

BYTES = {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}
"""A file, in the OpenAPI document."""


async def _blob_store(request: Request) -> BlobStore:
    store: BlobStore = request.app.state.blob_store
    return store


Blobs = Annotated[BlobStore, Depends(_blob_store)]
ByteRange = Annotated[str | None, Header(alias="Range")]


async def download(store: BlobStore, file: File, range_header: str | None) -> Response:
    part = _wanted_range(range_header or "", file.size)
    if part is not None and not part:
        problem = Problem(416, "range_not_satisfiable", f"The file has {file.size} bytes.")
        return problem_response(problem, {"Content-Range": f"bytes */{file.size}"})
    sent = part or range(file.size)
    headers = _headers(file) | {"Content-Length": str(len(sent))}
    if part:
        headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{file.size}"
    chunks = store.read(file.key, sent.start, len(sent))
    first = await asyncio.to_thread(next, chunks, b"")  # so that a failure comes before the 200
    return StreamingResponse(itertools.chain([first], chunks), 206 if part else 200, headers)


def _wanted_range(header: str, size: int) -> range | None:
    """None for a header that RFC 9110 lets us ignore, and an empty range for one past the end."""
    match = _ONE_RANGE.fullmatch(header.strip())
    if match is None or not any(match.groups()):
        return None
    first, last = match.groups()
    if first is None:
        return range(max(0, size - int(last)), size)
    if last is not None and int(last) < int(first):
        return None
    return range(int(first), size if last is None else min(size, int(last) + 1))


def _headers(file: File) -> dict[str, str]:
    plain = re.sub(r"[^\w .()+,=@-]", "_", file.name, flags=re.ASCII)
    names = f"filename=\"{plain}\"; filename*=UTF-8''{quote(file.name, safe='')}"
    return {
        "Content-Type": file.media_type,
        "Content-Disposition": f"attachment; {names}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "X-Content-Type-Options": "nosniff",
        "Accept-Ranges": "bytes",
        "Cache-Control": "private, no-cache",
    }
