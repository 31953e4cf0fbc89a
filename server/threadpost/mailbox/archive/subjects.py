"""A thread has one subject. A message with another says so in its first line."""

import html
import re
from dataclasses import replace

from threadpost.mailbox.archive.letters import Letter

_REPLY_MARK = re.compile(r"\b(re|aw|sv|vs|antw|odp|res|回复|回覆|答复)(\[\d+\])? ?[:：]")
_HEADING = re.compile(r"\[Subject: (.*)\]\n\n")


def is_same_subject(one: str, other: str) -> bool:
    return one == other or _gist(one) == _gist(other)


def _gist(subject: str) -> list[str]:
    return _REPLY_MARK.sub(" ", subject.casefold()).split()


def with_heading(letter: Letter, thread_subject: str) -> Letter:
    if is_same_subject(letter.subject, thread_subject) or not _gist(letter.subject):
        return letter
    heading = f"[Subject: {' '.join(letter.subject.split())}]"
    body_html = letter.body_html and _as_html(heading) + letter.body_html
    return replace(letter, body=f"{heading}\n\n{letter.body}", body_html=body_html)


def without_heading(letter: Letter) -> Letter:
    if not (found := _HEADING.match(letter.body)):
        return letter
    body_html = letter.body_html and letter.body_html.removeprefix(_as_html(found[0].strip()))
    return replace(letter, subject=found[1], body=letter.body[found.end() :], body_html=body_html)


def _as_html(heading: str) -> str:
    return f"<p>{html.escape(heading, quote=False)}</p>"
