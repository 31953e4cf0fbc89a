"""The reference as one page, with no script and nothing loaded from anywhere."""

import json
import re
from importlib.resources import files

from threadpost.reference.examples import Schema


def write_page(document: Schema) -> str:
    from jinja2 import Environment  # it costs memory
    from markupsafe import Markup, escape

    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["prose"] = lambda text: Markup(
        re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text)))
    )
    environment.filters["json"] = lambda value: json.dumps(value, indent=2)
    template = environment.from_string((files(__package__) / "page.html").read_text())
    tags: dict[str, list[Schema]] = {}
    for path, item in document["paths"].items():
        for method, operation in item.items():
            placed = operation | {"method": method.upper(), "path": path}
            tags.setdefault(operation.get("tags", ["Other"])[0], []).append(placed)
    return template.render(info=document["info"], tags=tags, **document["components"])
