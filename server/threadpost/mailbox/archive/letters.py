"""From the bytes of an ordinary email to what we keep of it."""

import hashlib
import re
from dataclasses import dataclass, field
from email.errors import MessageError
from email.message import Message
from email.parser import BytesParser
from typing import NamedTuple

from threadpost.core.clock import SECOND
from threadpost.core.html import sanitize
from threadpost.core.text import clip
from threadpost.mailbox.archive import headers as read
from threadpost.mailbox.archive.filing import Filing, read_filing
from threadpost.mailbox.archive.sources import MAX_MESSAGE_BYTES, Source
from threadpost.mailbox.archive.stamp import HEADER, Stamp, read_stamp
from threadpost.mailbox.search.plain_text import text_of_html
from threadpost.protocol.envelope import MAX_BODY_BYTES, MAX_HTML_BYTES, MAX_SUBJECT_BYTES

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_REPLY = re.compile(r"^(re: *)+", re.IGNORECASE)
_SIGNS_OF_MAIL = {"from", "to", "date", "subject", "message-id"}
_RECIPIENTS = ("to", "cc", "bcc")
_PARSER = BytesParser()


class Unreadable(Exception):
    pass


class Enclosure(NamedTuple):
    name: str
    media_type: str
    content: bytes


@dataclass(slots=True)
class Letter:
    filing: Filing
    sender: tuple[str, str]
    recipients: tuple[tuple[str, str], ...]
    """Each an address and a name."""
    subject: str
    sent_at: int = 0
    id: str = ""
    """The same whenever the same message is read."""
    kin: list[str] = field(default_factory=list)
    """Digests of the Message-IDs that it refers to, oldest first, and then of its own."""
    exported_from: str | None = None
    """The id of the thread, if it comes from an export of ours."""
    members: list[tuple[str, str]] | None = None
    """Those of the whole thread, if an export of ours names them."""
    is_reply: bool = False
    body: str = ""
    body_html: str | None = None
    enclosures: list[Enclosure] = field(default_factory=list)


def read_letter(source: Source) -> Letter:
    if source.content is None:
        raise Unreadable(f"it is over the limit of {MAX_MESSAGE_BYTES} bytes")
    try:
        return _read(source, _parse(source.content))
    except RecursionError:
        raise Unreadable("it is nested too deeply") from None
    except (ValueError, LookupError, TypeError, AttributeError, MessageError) as error:
        # The standard library fails in all these ways on malformed headers.
        raise Unreadable(f"it is malformed ({type(error).__name__})") from None


def _parse(content: bytes) -> Message:
    """The parser goes line by line, so it is spared a body that has no parts."""
    if end := _END_OF_HEAD.search(content):
        message = _PARSER.parsebytes(content[: end.end()], headersonly=True)
        if message.get_content_maintype() == "text" and not message.defects:
            message.set_payload(content[end.end() :].decode("ascii", "surrogateescape"))
            return message
    return _PARSER.parsebytes(content)


def _read(source: Source, message: Message) -> Letter:
    headers = _read_headers(message)
    if _SIGNS_OF_MAIL.isdisjoint(headers):
        raise Unreadable("it has no From, To, Date, Subject or Message-ID")
    sender = next(iter(read.read_people(headers.get("from", ""))), ("unknown", ""))
    to = [one for name in _RECIPIENTS for one in read.read_people(headers.get(name, ""))]
    subject = read.read_words(headers.get("subject", ""))
    letter = Letter(read_filing(source, headers), sender, tuple(to), subject)
    stamp = read_stamp(str(message.get(HEADER, "")))
    _read_parts(letter, message, is_exact=stamp is not None)
    _place(letter, source, headers)
    if stamp is not None:
        _restore(letter, stamp)
    letter.subject = clip(letter.subject, MAX_SUBJECT_BYTES)
    return letter


def _read_headers(message: Message) -> dict[str, str]:
    """Of several with one name the first counts, except that recipients add up."""
    headers: dict[str, str] = {}
    for written, value in message.raw_items():
        name = written.lower()
        if name not in headers:
            headers[name] = read.read_raw(value)
        elif name in _RECIPIENTS:
            headers[name] = read.read_raw(f"{headers[name]}, {value}")
    return headers


def _restore(letter: Letter, stamp: Stamp) -> None:
    letter.id, letter.sent_at, letter.filing = stamp.message_id, stamp.sent_at, stamp.filing
    letter.subject, letter.exported_from = stamp.subject, stamp.thread_id
    letter.sender, letter.members = (letter.sender[0], stamp.sender_name), stamp.members
    if len(stamp.files) == len(letter.enclosures):
        pairs = zip(stamp.files, letter.enclosures, strict=True)
        letter.enclosures = [Enclosure(*details, one.content) for details, one in pairs]


def _place(letter: Letter, source: Source, headers: dict[str, str]) -> None:
    """Two messages with one Message-ID are both kept if they say different things."""
    dated = read.read_time(headers.get("date", ""))
    files = [f"{one.name} {len(one.content)}" for one in letter.enclosures]
    said = [
        headers.get("message-id", ""),
        str(dated),
        letter.sender[0],
        letter.subject,
        letter.body,
    ]
    digest = _digest("\0".join([*said, *files]))
    parents = read.read_ids(f"{headers.get('references', '')} {headers.get('in-reply-to', '')}")
    own = read.read_ids(headers.get("message-id", "")) or [digest]
    gmail = [f"gmail {headers['x-gm-thrid']}"] if "x-gm-thrid" in headers else []
    letter.kin = list(dict.fromkeys(map(_digest, [*gmail, *parents, *own])))
    letter.sent_at = dated if dated is not None else _guess_time(source, headers)
    # Within one second, a reply sorts after what it refers to.
    start = f"{((dated or 0) + min(len(parents), SECOND - 1)):012x}"
    letter.id = f"{start[:8]}-{start[8:]}-8{digest[:3]}-8{digest[3:6]}-{digest[6:18]}"
    letter.is_reply = bool(parents)
    if parents:
        letter.subject = _REPLY.sub("", letter.subject)


def _digest(text: str) -> str:
    return hashlib.blake2s(text.encode(), digest_size=12).hexdigest()


def _guess_time(source: Source, headers: dict[str, str]) -> int:
    if received := read.read_time(headers.get("received", "").rpartition(";")[2].strip()):
        return received
    if isinstance(source.date_hint, float):
        return max(0, round(source.date_hint * SECOND))
    return read.read_time(" ".join(source.date_hint.split()[2:])) or 0


def _read_parts(letter: Letter, message: Message, *, is_exact: bool) -> None:
    texts: dict[str, list[str]] = {"text/plain": [], "text/html": []}
    for part in _leaves(message):
        kind, content, name = part.get_content_type(), _content(part), _file_name(part)
        kind = "text/plain" if kind.startswith("multipart/") else kind  # its boundary is missing
        if kind in texts and not name and part.get_content_disposition() != "attachment":
            text = read.decode(content, part.get_content_charset())
            is_verbatim = is_exact and part["content-transfer-encoding"] == "base64"
            texts[kind].append(text if is_verbatim else tidy(text))
        else:
            default = "message.eml" if kind == "message/rfc822" else "file"
            letter.enclosures.append(Enclosure(name or default, kind, content))
    _set_body(letter, "\n\n".join(texts["text/plain"]), "".join(texts["text/html"]))
    if letter.body_html and not (letter.body or is_exact):
        letter.body = clip(text_of_html(letter.body_html), MAX_BODY_BYTES)


def _set_body(letter: Letter, text: str, html: str) -> None:
    """What is too large or too deep to show is kept whole, as a file."""
    letter.body = clip(text, MAX_BODY_BYTES)
    if letter.body != text:
        letter.enclosures.append(Enclosure("message.txt", "text/plain", text.encode()))
    letter.body_html = sanitize(html) if len(html) <= MAX_HTML_BYTES else None
    if html and letter.body_html is None:
        letter.enclosures.append(Enclosure("message.html", "text/html", html.encode()))


def tidy(text: str) -> str:
    return text.replace("\r\n", "\n").rstrip("\n")


def _leaves(part: Message) -> list[Message]:
    """A forwarded message stays whole."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        return [part]
    return [leaf for inner in _inner_parts(part) for leaf in _leaves(inner)]


def _inner_parts(part: Message) -> list[Message]:
    return [inner for inner in part.get_payload() if isinstance(inner, Message)]


def _content(part: Message) -> bytes:
    if part.is_multipart():
        return b"".join(inner.as_bytes() for inner in _inner_parts(part))
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _file_name(part: Message) -> str:
    """Read again from decoded headers, since many programs put bare UTF-8 there."""
    naming = Message()
    for name, value in part.raw_items():
        if name.lower() in ("content-type", "content-disposition"):
            naming[name] = read.read_raw(value)
    return read.read_words(naming.get_filename("")) if len(naming) else ""
