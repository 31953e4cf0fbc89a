"""Changing a setting in the operator's file, and nothing else in it."""

import json
import re
import tomllib
from pathlib import Path

from threadpost.core.errors import SetupError


def with_settings(file: Path, changes: dict[str, str]) -> bytes:
    """What the file would then hold. New lines go first, where no table can claim them."""
    text = old = file.read_text(encoding="utf-8-sig")
    for name, value in changes.items():
        line = f"{name} = {json.dumps(value, ensure_ascii=False)}"
        found = re.search(rf"""^[ \t]*["']?{name}["']?[ \t]*=.*""", text, re.MULTILINE)
        text = text[: found.start()] + line + text[found.end() :] if found else f"{line}\n{text}"
    try:
        if tomllib.loads(text) == tomllib.loads(old) | changes:
            return text.encode()
    except tomllib.TOMLDecodeError:
        pass
    raise SetupError(f"Put {' and '.join(changes)} on one line in {file}, and try again.")
