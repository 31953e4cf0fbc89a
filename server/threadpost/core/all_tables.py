"""Every table of every feature."""

from functools import cache
from importlib import import_module
from pathlib import Path

from sqlalchemy import MetaData

import threadpost
from threadpost.core.schema import metadata


@cache
def all_tables() -> MetaData:
    root = Path(threadpost.__file__).parent
    for path in sorted(root.rglob("tables.py")):
        import_module(".".join(path.relative_to(root.parent).with_suffix("").parts))
    return metadata
