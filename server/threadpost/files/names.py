"""File names and media types that are safe in a header, a folder and a page."""

import mimetypes
import re
import unicodedata
from pathlib import PurePosixPath

from threadpost.core.text import clip
from threadpost.protocol.envelope import MAX_NAME_BYTES

BINARY = "application/octet-stream"

# Controls, line breaks, and the marks that reverse text to disguise an extension.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MEDIA_TYPE = re.compile(r"[a-z0-9][\w!#$&^.+-]{0,126}/[a-z0-9][\w!#$&^.+-]{0,126}", re.ASCII)
_SAYS_NOTHING = (BINARY, "application/x-www-form-urlencoded")  # the second is curl's default


def safe_name(name: str) -> str:
    name = unicodedata.normalize("NFC", _UNSAFE.sub("_", name))
    name = name.replace("\\", "/").rpartition("/")[2].strip()
    if not name.strip("."):
        return "file"
    suffix = clip(PurePosixPath(name).suffix, 16)
    return clip(name.removesuffix(suffix), MAX_NAME_BYTES - len(suffix.encode())) + suffix


def safe_media_type(declared: str) -> str:
    media_type = declared.partition(";")[0].strip().lower()
    return media_type if _MEDIA_TYPE.fullmatch(media_type) else BINARY


def media_type_of_upload(declared: str, name: str) -> str:
    media_type = safe_media_type(declared)
    if media_type in _SAYS_NOTHING:
        return mimetypes.types_map.get(PurePosixPath(name).suffix.lower(), BINARY)
    return media_type
