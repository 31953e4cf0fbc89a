"""The text of a message that has only HTML."""

import re
from html import unescape

# The sanitizer quotes every attribute, and escapes any other "<".
_TAG = re.compile(r'</?([a-z0-9]+)(?:[^>"]++|"[^"]*")*+>')
_INLINE = {"a", "abbr", "b", "bdi", "cite", "code", "del", "em", "i", "ins", "kbd", "mark", "q"}
_INLINE |= {"s", "small", "span", "strong", "sub", "sup", "u"}


def text_of_html(sanitized: str) -> str:
    """A line for each block."""
    text = _TAG.sub(lambda tag: "" if tag[1] in _INLINE else "\0", sanitized)
    lines = (" ".join(line.split()) for line in unescape(text).split("\0"))
    return "\n".join(filter(None, lines))
