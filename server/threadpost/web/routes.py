import asyncio
import gzip

from fastapi import APIRouter, Request, Response

from threadpost.core.errors import not_found
from threadpost.web.assets import Asset, Client, load_client

router = APIRouter(include_in_schema=False)

# A message's frame inherits this policy, and its text may be coloured: hence `style-src-attr`.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types inert"
)
_PAGE_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}
_FILE_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable"}


@router.api_route("/", methods=["GET", "HEAD"])
async def get_page(request: Request) -> Response:
    client = await _client(request)
    return _serve(request, client.page, client.version, _PAGE_HEADERS)


@router.get("/static/{version}/{name:path}")
async def get_file(version: str, name: str, request: Request) -> Response:
    """Another version's file is refused, so that no page mixes the modules of two."""
    client = await _client(request)
    if version != client.version or name not in client.files:
        raise not_found("file")
    return _serve(request, client.files[name], version, _FILE_HEADERS)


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
