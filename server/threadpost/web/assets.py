"""The client's files, read and compressed once, when the first browser asks."""

import gzip
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from threadpost.web.page import write_page

FOLDER = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


@dataclass(frozen=True)
class Asset:
    media_type: str
    compressed: bytes

    @classmethod
    def of(cls, name: str, text: str) -> Self:
        return cls(_MEDIA_TYPES[Path(name).suffix], gzip.compress(text.encode(), mtime=0))


@dataclass(frozen=True)
class Client:
    version: str
    """A digest of every file. It is part of their URLs, so a browser may keep them for ever."""
    page: Asset
    policy: str
    files: Mapping[str, Asset]
    """By their path under /static/, which starts with the version."""


def load_client() -> Client:
    sources = {
        path.relative_to(FOLDER).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(FOLDER.rglob("*"))
        if path.suffix in _MEDIA_TYPES
    }
    version = hashlib.sha256(repr(sources).encode()).hexdigest()[:12]
    html, policy = write_page(f"/static/{version}", sources)
    files = {f"{version}/{name}": Asset.of(name, text) for name, text in sources.items()}
    return Client(version, Asset.of("index.html", html), policy, files)
