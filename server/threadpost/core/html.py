"""Hostile HTML in, inert HTML out: nothing runs, nothing is positioned, nothing is fetched.

The standard's parsing takes time or memory in the square of the length for many shapes of HTML:
deep nesting, thousands of attributes, a long tag that is reopened in every paragraph. Only a parser
can tell them all, so HTML that is large enough to hurt is parsed in a process with hard limits.
"""

import re
import resource
import signal
import subprocess
import sys
import threading

import nh3

MAX_DEPTH = 400

_SMALL_LENGTH = 32 * 1024
_SMALL_WORK = 4_000_000  # length times tags: at worst, each tag copies all that came before
_MOST_GROWTH = 16  # escaping, and the `rel` of links, stay below this
_CPU_SECONDS = 3
_MEMORY_BYTES = 512 << 20
_REFUSED = 3
_TOO_COMPLEX = "is too complex to sanitize"
_children = threading.Semaphore(2)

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
    if _is_plainly_too_deep(html):
        raise ValueError(f"is nested more than {MAX_DEPTH} deep")
    is_small = len(html) <= _SMALL_LENGTH and len(html) * html.count("<") <= _SMALL_WORK
    return (_clean_here(html) if is_small else _clean_in_a_child(html)) or None


def _clean_here(html: str) -> str:
    cleaned = _CLEANER.clean(html)
    if len(cleaned) > _MOST_GROWTH * max(len(html), 1024):
        raise ValueError(_TOO_COMPLEX)
    return cleaned


def _clean_in_a_child(html: str) -> str:
    command = [sys.executable, "-P", "-m", __name__]
    with _children:
        child = subprocess.run(command, input=html.encode(), capture_output=True)
    if child.returncode in (_REFUSED, -signal.SIGXCPU, -signal.SIGABRT):  # Rust, out of memory
        raise ValueError(_TOO_COMPLEX)
    if child.returncode:
        raise OSError(f"The HTML sanitizer ended with status {child.returncode}.")
    return child.stdout.decode()


def _be_the_child() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS + 1))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    html = sys.stdin.buffer.read().decode()
    try:
        sys.stdout.buffer.write(_clean_here(html).encode())
    except KeyboardInterrupt:
        raise
    except BaseException:  # a panic in Rust is no Exception
        sys.exit(_REFUSED)


if __name__ == "__main__":
    _be_the_child()
