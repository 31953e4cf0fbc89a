"""The one page. It names every module that the inbox needs, so that they load side by side."""

import posixpath
import re
from collections.abc import Mapping
from string import Template

_FIRST_SCREEN = ("main.js", "mail/screen.js")
_STATIC_IMPORT = re.compile(r'^import [^;]*?"(\.[^"]+)";', re.MULTILINE)


def write_page(template: str, root: str, sources: Mapping[str, str]) -> str:
    features = [name for name in sources if name.endswith("/feature.js")]
    early = _with_imports(["head-start.js"], sources)
    rest = [one for one in _with_imports([*_FIRST_SCREEN, *features], sources) if one not in early]

    def links(names: list[str]) -> str:
        return "\n".join(
            f'<link rel="modulepreload" href="{root}/{name}"{" data-feature" * (name in features)}>'
            for name in names
        )

    return Template(template).substitute(root=root, head_start=links(early), modules=links(rest))


def _with_imports(names: list[str], sources: Mapping[str, str]) -> list[str]:
    for name in names:  # grows as it is walked
        for relative in _STATIC_IMPORT.findall(sources[name]):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
            if imported not in names:
                names.append(imported)
    return names
