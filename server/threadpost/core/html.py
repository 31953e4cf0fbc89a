"""Hostile HTML in, inert HTML out: nothing runs, nothing is positioned, nothing is fetched.

The standard's parsing takes time or memory in the square of the length for many shapes of HTML:
deep nesting, thousands of attributes, a long tag that is reopened in every paragraph. Only a parser
can tell them all, so HTML that is large enough to hurt is parsed in a process with hard limits.
"""

import re

import nh3

from threadpost.core.confined import Confined, TooCostly, serve

MAX_DEPTH = 400

_SMALL_LENGTH = 32 * 1024
_SMALL_WORK = 4_000_000  # length times tags: at worst, each tag copies all that came before
_MOST_GROWTH = 16  # escaping, and the `rel` of links, stay below this
_clean_in_a_child = Confined(__name__)

_TEXT_TAGS = "a abbr b bdi br cite code del em i ins kbd mark q s small span strong sub sup u"
_BLOCK_TAGS = "blockquote dd div dl dt h1 h2 h3 h4 h5 h6 hr img li ol p pre ul"
_TABLE_TAGS = "caption table tbody td tfoot th thead tr"
_EMBEDDED_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,", re.IGNORECASE)
_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]*)")
# These close by themselves, so a run of them is long rather than deep.
_FLAT_TAGS = {"br", "col", "dd", "dt", "hr", "img", "input", "li", "link", "meta", "option", "p"}
_FLAT_TAGS |= {"td", "th", "tr", "wbr"}


def _keep_attribute(_tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _EMBEDDED_IMAGE.match(value) else None
    if name == "href":
        return value if _LINK.match(value) else None
    return value


_CLEANER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), *_BLOCK_TAGS.split(), *_TABLE_TAGS.split()},
    clean_content_tags={"script", "style", "title", "svg", "math", "template"},
    attributes={
        "*": {"dir", "lang", "style", "title"},
        "a": {"href"},
        "img": {"alt", "height", "src", "width"},
        "ol": {"start"},
        "td": {"align", "colspan", "rowspan"},
        "th": {"align", "colspan", "rowspan"},
    },
    attribute_filter=_keep_attribute,
    url_schemes={"data", "http", "https", "mailto"},
    filter_style_properties={
        "background-color",
        "color",
        "font-style",
        "font-weight",
        "text-align",
        "text-decoration",
    },
    link_rel="noopener noreferrer",
)


def _is_plainly_too_deep(html: str) -> bool:
    """A guess, for a quick and clear refusal. What fools it meets the other limits."""
    if html.count("<") <= MAX_DEPTH:
        return False
    depth = 0
    still_open: dict[str, int] = {}
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        step = -1 if tag[1] else 1
        if name not in _FLAT_TAGS and (count := still_open.get(name, 0) + step) >= 0:
            still_open[name] = count
            depth += step
            if depth > MAX_DEPTH:
                return True
    return False


def sanitize(html: str | None) -> str | None:
    """None when nothing is left, or the HTML is past a limit."""
    try:
        return clean(html) if html else None
    except ValueError:
        return None


def clean(html: str) -> str | None:
    """Raises ValueError past a limit. Slow: call it off the event loop."""
    is_small = len(html) <= _SMALL_LENGTH and len(html) * html.count("<") <= _SMALL_WORK
    try:
        return (_clean_here(html) if is_small else _clean_in_a_child(html)) or None
    except TooCostly:
        raise ValueError("is too complex to sanitize") from None


def _clean_here(html: str) -> str:
    if _is_plainly_too_deep(html):
        raise ValueError(f"is nested more than {MAX_DEPTH} deep")
    cleaned = _CLEANER.clean(html)
    if len(cleaned) > _MOST_GROWTH * max(len(html), 1024):
        raise TooCostly
    return cleaned


if __name__ == "__main__":
    serve(_clean_here)
