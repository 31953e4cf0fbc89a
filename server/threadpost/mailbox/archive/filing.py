"""Where a message was filed and how it was marked, in each program's way of saying so."""

import csv
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from threadpost.mailbox.archive.headers import read_words
from threadpost.mailbox.archive.sources import Source
from threadpost.mailbox.schemas import MAX_LABELS_ON_A_THREAD, LabelNames, label_name

_FOLDERS: dict[str, Literal["inbox", "archive", "trash", "spam"]] = {
    "trash": "trash",
    "bin": "trash",
    "deleted items": "trash",
    "deleted messages": "trash",
    "spam": "spam",
    "junk": "spam",
    "junk email": "spam",
    "junk e-mail": "spam",
    "inbox": "inbox",
}
_SENT = {"sent", "sent items", "sent mail", "sent messages"}
_NO_LABELS = {*_FOLDERS, *_SENT, "archive", "archived", "archives", "all mail"}
_GMAIL_MARKS = {"opened", "unread", "starred"}
_MOZILLA_READ, _MOZILLA_STARRED = 1, 4


class Filing(BaseModel):
    folder: Literal["inbox", "archive", "trash", "spam"]
    labels: LabelNames = Field(default_factory=list)
    unread: bool
    starred: bool = False
    muted: bool = False
    own: bool = False
    """The mailbox's owner wrote it."""


def read_filing(source: Source, headers: Mapping[str, str]) -> Filing:
    if "x-gmail-labels" in headers:
        [names] = csv.reader([read_words(headers["x-gmail-labels"])], skipinitialspace=True)
        marks = {name.lower() for name in names}
        places = [name for name in names if name.lower() not in _GMAIL_MARKS]
        return _filed_in(places, unread="unread" in marks, starred="starred" in marks)
    flags = _flags(source, headers)
    place = re.sub(r"^inbox/", "", source.place, flags=re.IGNORECASE) or "inbox"
    places = [place, "trash"] if "T" in flags else [place]
    return _filed_in(places, unread="S" not in flags, starred="F" in flags)


def _flags(source: Source, headers: Mapping[str, str]) -> str:
    """As a Maildir has them."""
    if source.flags is not None:
        return source.flags
    status, mozilla = (headers.get("status", "") + headers.get("x-status", "")).upper(), 0
    with suppress(ValueError):
        mozilla = int(headers.get("x-mozilla-status", "0"), 16)
    is_read = "R" in status or bool(mozilla & _MOZILLA_READ)
    is_starred = "F" in status or bool(mozilla & _MOZILLA_STARRED)
    return "S" * is_read + "F" * is_starred + "T" * ("D" in status)


def _filed_in(places: list[str], *, unread: bool, starred: bool) -> Filing:
    """A place that is none of our folders becomes a label, on a thread in the archive."""
    known, labels = {place.lower() for place in places}, []
    for place in places:
        if place.lower() not in _NO_LABELS:
            with suppress(ValueError):
                labels.append(label_name(place))
    folder = next((folder for name, folder in _FOLDERS.items() if name in known), "archive")
    own = not known.isdisjoint(_SENT)
    return Filing(
        folder=folder,
        labels=labels[:MAX_LABELS_ON_A_THREAD],
        unread=unread,
        starred=starred,
        own=own,
    )
