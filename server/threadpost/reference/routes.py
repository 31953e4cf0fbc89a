import asyncio
import json
from collections.abc import Callable

from fastapi import APIRouter, Request, Response

from threadpost.reference.document import write_document
from threadpost.reference.examples import Schema
from threadpost.reference.page import write_page

router = APIRouter(include_in_schema=False)

_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"}


@router.get("/openapi.json")
async def get_document(request: Request) -> Response:
    return Response(await _written_once(request, json.dumps), media_type="application/json")


@router.get("/docs")
async def get_reference(request: Request) -> Response:
    return Response(await _written_once(request, write_page), 200, _POLICY, "text/html")


async def _written_once(request: Request, write: Callable[[Schema], str]) -> str:
    """On first use and off the loop, however many strangers ask at the same moment."""
    app, key = request.app, f"reference_{write.__name__}"
    if not hasattr(app.state, key):
        writing = asyncio.to_thread(lambda: write(write_document(app)))
        setattr(app.state, key, asyncio.create_task(writing))
    text: str = await asyncio.shield(getattr(app.state, key))
    return text
