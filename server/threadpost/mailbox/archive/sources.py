"""Finding the messages in an mbox, a Maildir, an .eml file, or a folder of any of them."""

import codecs
import os
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from threadpost.core.errors import SetupError
from threadpost.core.settings import MIB

MAX_MESSAGE_BYTES = 100 * MIB

# A body's own "From " is not always escaped. So a line separates messages only if it has the
# usual sender and date, or if a header follows it.
_FROM = (b"From ", codecs.BOM_UTF8 + b"From ")
_USUAL_SEPARATOR = re.compile(
    rb"\S* \S* +[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d? +\d\d?:\d\d\S* .*\d{4}"
)
_FIRST_HEADER = re.compile(
    rb"(?i)(x-[\w-]+|content-[\w-]+|[\w-]+-(to|id|path|version|signature)"
    rb"|received|from|to|cc|date|subject|status|references):"
)
_ESCAPED_FROM = re.compile(rb">+From ")
_HEADER = re.compile(rb"[!-9;-~]+:")
_MAIL_SUFFIXES = (".eml", ".mbox", ".mbx")


class Source(NamedTuple):
    """One message, unread."""

    where: str
    """For telling the operator."""
    content: bytes | None
    """None when it is over the limit."""
    place: str = ""
    """The folder that it was in."""
    flags: str | None = None
    """A Maildir's."""
    date_hint: str | float = ""
    """For a message without a date: its mbox separator, or its file's time."""
    share: float = 1
    """How much of its file has been read."""


class MailFile(NamedTuple):
    path: str
    place: str
    flags: str | None = None


def find_files(root: Path) -> list[MailFile]:
    if not root.is_dir():
        if not root.stat().st_size:
            raise SetupError(f"{root} is empty. Export the mail again.")
        return [MailFile(str(root), "")]
    found = []
    for folder, subfolders, names in os.walk(root, onerror=_raise):
        subfolders.sort()
        found += _files_in(Path(folder), root, sorted(names))
    if not found:
        raise SetupError(f"{root} holds no Maildir messages, and no .mbox or .eml file.")
    return found


def _raise(error: OSError) -> None:
    raise error


def _files_in(folder: Path, root: Path, names: list[str]) -> list[MailFile]:
    parts = folder.relative_to(root).parts
    if folder.name in ("cur", "new"):
        place = "/".join(word for part in parts[:-1] for word in part.split(".") if word)
        mail = [name for name in names if not name.startswith(".")]
        return [MailFile(f"{folder}/{name}", place, _flags(name)) for name in mail]
    files = []
    for path in (folder / name for name in names):
        # Thunderbird names an mbox after its folder, beside an index; Apple Mail names it "mbox".
        if (
            path.suffix.lower() in _MAIL_SUFFIXES
            or f"{path.name}.msf" in names
            or path.name == "mbox"
        ):
            is_folder = path.suffix.lower() != ".eml" and path.name != "mbox"
            words = [*parts, path.name] if is_folder else parts
            place = "/".join(re.sub(r"\.(mbox|mbx|sbd)$", "", word) for word in words)
            files.append(MailFile(str(path), place))
    return files


def _flags(name: str) -> str:
    return name.rpartition("2,")[2] if "2," in name else ""


def read_file(file: MailFile) -> Iterator[Source]:
    with open(file.path, "rb") as opened:  # noqa: PTH123
        status = os.fstat(opened.fileno())
        stream: IO[bytes] = opened
        if status.st_size <= MAX_MESSAGE_BYTES and _has_old_mac_lines(opened.peek()):
            stream = BytesIO(opened.read().replace(b"\r", b"\n"))
        if file.flags is None and _starts_an_mbox(stream):
            yield from _read_mbox(stream, file, status.st_size)
            return
        content = stream.read() if status.st_size <= MAX_MESSAGE_BYTES else None
        content = content and content.removeprefix(codecs.BOM_UTF8).lstrip()
        if content == b"" and file.flags is None:  # an mbox with nothing in it
            return
        yield Source(file.path, content, file.place, file.flags, status.st_mtime)


def _has_old_mac_lines(start: bytes) -> bool:
    return b"\n" not in start and b"\r" in start[:-1]


def _starts_an_mbox(stream: IO[bytes]) -> bool:
    """Whether a separator comes before any header. If so, the stream is left at it."""
    for _ in range(20):
        start, line = stream.tell(), stream.readline(1000)
        if _HEADER.match(line.removeprefix(codecs.BOM_UTF8)):
            break
        if line.startswith(_FROM):
            stream.seek(start)
            return True
    stream.seek(0)
    return False


def _read_mbox(stream: IO[bytes], file: MailFile, size: int) -> Iterator[Source]:
    separator, count = stream.readline(MIB), 0
    while separator:
        hint = separator.decode(errors="replace")
        content, separator = _read_until_separator(stream)
        count += 1
        where = f"{file.path}, message {count}"
        yield Source(where, content, file.place, None, hint, stream.tell() / size)


def _read_until_separator(stream: IO[bytes]) -> tuple[bytes | None, bytes]:
    content = bytearray()
    while line := stream.readline(MIB):
        if line.startswith(_FROM) and _separates(line, stream):
            break
        if len(content) <= MAX_MESSAGE_BYTES:
            content += line[1:] if line[:1] == b">" and _ESCAPED_FROM.match(line) else line
    return bytes(content).lstrip() if len(content) <= MAX_MESSAGE_BYTES else None, line


def _separates(line: bytes, stream: IO[bytes]) -> bool:
    if _USUAL_SEPARATOR.match(line[:1000]):
        return True
    start, following = stream.tell(), stream.readline(100)
    stream.seek(start)
    return _FIRST_HEADER.match(following) is not None
