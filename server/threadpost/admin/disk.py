"""The floor of free disk. Below it nothing new is taken in, and what is left serves to clean up."""

import re
import shutil
import time

import structlog
from starlette.types import ASGIApp, Receive, Scope, Send

from threadpost.core.errors import Problem
from threadpost.core.problems import problem_response
from threadpost.core.settings import Settings
from threadpost.federation.responses import answer_response
from threadpost.protocol.answers import refused

log = structlog.get_logger()

_SECONDS_BETWEEN_LOOKS = 1
_FULL = Problem(503, "unavailable", "The Domain's disk is full. Try again later.", retry_after=60)
# People must still sign in, read, delete, secure their accounts and stop our email.
_STILL_ALLOWED = re.compile(
    r"/api/v1/(sessions|tickets|threads/batch.*|folders/\w+/empty|me/.+|password-resets.*"
    r"|links/inspect|notifications/unsubscribe|opt-outs)"
)


def free_bytes(settings: Settings) -> int:
    return shutil.disk_usage(settings.data_dir).free


class DiskFloor:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._next_look = 0.0
        self._was_full = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app, path = self._app, scope["path"]
        if scope["method"] in ("POST", "PUT") and self._is_full():
            if path.startswith("/api/v1/federation/"):
                app = answer_response(refused(_FULL))
            elif not _STILL_ALLOWED.fullmatch(path):
                app = problem_response(_FULL)
        await app(scope, receive, send)

    def _is_full(self) -> bool:
        if (now := time.monotonic()) >= self._next_look:
            self._next_look = now + _SECONDS_BETWEEN_LOOKS
            free, floor = free_bytes(self._settings), self._settings.min_free_disk_bytes
            if (free < floor) != self._was_full:
                self._was_full = free < floor
                log.warning("disk_full" if self._was_full else "disk_freed", free=free, floor=floor)
        return self._was_full
