import asyncio
import gzip

from fastapi import APIRouter, Request, Response

from threadpost.core.errors import not_found
from threadpost.core.express import express
from threadpost.web.assets import Asset, Client, load_client

router = APIRouter(include_in_schema=False)

_PAGE_HEADERS = {
    "Cache-Control": "no-cache",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}
_FILE_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable"}


@router.api_route("/", methods=["GET", "HEAD"])
async def get_page(request: Request) -> Response:
    client = await _client(request)
    headers = _PAGE_HEADERS | {"Content-Security-Policy": client.policy}
    return _serve(request, client.page, client.version, headers)


@router.get("/static/{name:path}")
@express
async def get_file(request: Request, name: str = "") -> Response:
    """Another version's file is refused, so that no page mixes the modules of two."""
    client = await _client(request)
    if (asset := client.files.get(name)) is None:
        raise not_found("file")
    return _serve(request, asset, client.version, _FILE_HEADERS)


async def _client(request: Request) -> Client:
    if not hasattr(request.app.state, "web_client"):
        request.app.state.web_client = await asyncio.to_thread(load_client)
    client: Client = request.app.state.web_client
    return client


def _serve(request: Request, asset: Asset, version: str, headers: dict[str, str]) -> Response:
    etag = f'W/"{version}"'
    headers = {
        "ETag": etag,
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    } | headers
    if etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(gzip.decompress(asset.compressed), 200, headers, asset.media_type)
    return Response(asset.compressed, 200, headers | {"Content-Encoding": "gzip"}, asset.media_type)
