"""Background processes that outlive their starter, and that any other process can find and end.

Each one inherits a lock on its pid file. It is running exactly as long as that lock is held, so a
pid that has since gone to a stranger is never signalled.
"""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .interface import GRACE_SECONDS, wait_for
from .record import ROOT


@dataclass(frozen=True)
class Processes:
    folder: Path

    def start(self, name: str, command: Sequence[object], **options: Any) -> subprocess.Popen:
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._pid_file(name).open("w") as pid_file, self.log_file(name).open("a") as log:
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            process = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                pass_fds=[pid_file.fileno()],
                start_new_session=True,
                **{"stdout": log, "cwd": ROOT, **options},
            )
            pid_file.write(str(process.pid))
        return process

    def is_running(self, name: str) -> bool:
        try:
            with self._pid_file(name).open() as pid_file:
                fcntl.flock(pid_file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def running(self) -> list[str]:
        return [file.stem for file in self.folder.glob("*.pid") if self.is_running(file.stem)]

    def end(self, names: Iterable[str], how: signal.Signals = signal.SIGTERM) -> None:
        """Signals, kills what has not gone after a grace period, and waits."""
        names = list(names)
        self._signal(names, how)
        deadline = time.monotonic() + GRACE_SECONDS

        def gone() -> bool:
            if time.monotonic() > deadline:
                self._signal(names, signal.SIGKILL)
            return not any(map(self.is_running, names))

        wait_for(gone, f"{', '.join(names)} to end")

    def log_file(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def log_tail(self, name: str, lines: int) -> str:
        with suppress(FileNotFoundError), self.log_file(name).open("rb") as log:
            log.seek(max(0, log.seek(0, os.SEEK_END) - lines * 2048))
            return "\n".join(log.read().decode(errors="replace").splitlines()[-lines:])
        return ""

    def _signal(self, names: list[str], how: signal.Signals) -> None:
        for name in filter(self.is_running, names):
            with suppress(ProcessLookupError):
                os.killpg(int(self._pid_file(name).read_text()), how)

    def _pid_file(self, name: str) -> Path:
        return self.folder / f"{name}.pid"
