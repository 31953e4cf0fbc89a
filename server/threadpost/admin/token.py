"""The secrets that open the admin API and `/metrics`."""

import secrets
from pathlib import Path

from threadpost.core.durable_files import alone_in, replacing

ADMIN_TOKEN_FILE = "admin.token"
METRICS_TOKEN_FILE = "metrics.token"


def ensure_token(path: Path) -> str:
    """Deleting the file, then starting again, makes a new one."""
    with alone_in(path.parent):
        if not (path.exists() and path.read_text().strip()):
            with replacing(path) as file:
                file.write(secrets.token_urlsafe(32).encode() + b"\n")
    return path.read_text().strip()
