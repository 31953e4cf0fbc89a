"""Hostile HTML in, inert HTML out: nothing runs, nothing is positioned, nothing is fetched."""

import re

import nh3

MAX_DEPTH = 400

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


def is_too_deep(html: str) -> bool:
    """An HTML parser takes time in the square of the depth, so measure it first."""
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
    """None when nothing is left, or the HTML is too deep. Slow: call it off the event loop."""
    if not html or is_too_deep(html):
        return None
    return _CLEANER.clean(html) or None
