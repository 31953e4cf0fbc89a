"""The one page. A browser spends more on asking for a small file than on reading it, so the page
holds the first screen's styles, and names its modules so that they load side by side."""

import posixpath
import re
from base64 import b64encode
from hashlib import sha256
from string import Template
from typing import NamedTuple
from urllib.parse import quote

_FIRST_SCREEN = ("main.js", "mail/screen.js")
_FIRST_STYLES = (
    "styles/base.css",
    "styles/controls.css",
    "styles/overlays.css",
    "styles/layout.css",
    "mail/mail.css",
)
_STATIC_IMPORT = re.compile(r'^import [^;]*?"(\.[^"]+)";', re.MULTILINE)

# A message's frame inherits this policy, and its text may be coloured: hence `style-src-attr`.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{styles}'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
    "trusted-types inert"
)


class Page(NamedTuple):
    html: str
    policy: str


def write_page(root: str, sources: dict[str, str]) -> Page:
    """Takes out of `sources` the files that are now in the page."""
    early = _with_imports(["head-start.js"], sources)
    rest = [one for one in _with_imports([*_FIRST_SCREEN], sources) if one not in early]
    styles = "".join(map(sources.pop, _FIRST_STYLES))

    def links(names: list[str]) -> str:
        return "\n".join(f'<link rel="modulepreload" href="{root}/{name}">' for name in names)

    html = Template(sources.pop("index.html")).substitute(
        root=root,
        head_start=links(early),
        modules=links(rest),
        styles=styles,
        logo=f"data:image/svg+xml,{quote(sources.pop('logo.svg'))}",
    )
    return Page(html, _POLICY.format(styles=b64encode(sha256(styles.encode()).digest()).decode()))


def _with_imports(names: list[str], sources: dict[str, str]) -> list[str]:
    for name in names:  # grows as it is walked
        for relative in _STATIC_IMPORT.findall(sources[name]):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if imported not in names:
                names.append(imported)
    return names
