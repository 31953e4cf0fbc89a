"""A PostgreSQL server for the local stack, from the machine's own installation."""

import fcntl
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .interface import StackError
from .processes import Processes


def find_programs() -> Path | None:
    """The folder with `initdb`, which Debian keeps off the PATH."""
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    return max(
        (initdb.parent for initdb in Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None
    )


@dataclass(frozen=True)
class LocalPostgres:
    folder: Path
    processes: Processes

    def start(self, port: int, *options: str) -> str:
        """Does nothing when it is running. Gives a superuser's URL."""
        programs = find_programs()
        if programs is None:
            raise StackError("PostgreSQL is not installed. Install it, or use --docker.")
        with self.folder.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel stories may ask at the same moment.
            if not (self.folder / "data" / "PG_VERSION").exists():
                self._create(programs)
            if not self.processes.is_running("postgres"):
                listen = ["-h", "127.0.0.1", "-p", port, "-k", "", "-N", 300]
                command = [programs / "postgres", "-D", "data", *listen, *options]
                self.processes.start("postgres", command, **self._as_owner())
        password = (self.folder / "password").read_text()
        return f"postgresql://threadpost:{password}@127.0.0.1:{port}/postgres"

    def stop(self) -> None:
        self.processes.end(["postgres"], signal.SIGINT)  # SIGTERM would wait for its clients.

    def delete(self) -> None:
        shutil.rmtree(self.folder.resolve(), ignore_errors=True)
        self.folder.unlink(missing_ok=True)

    def _create(self, programs: Path) -> None:
        self.delete()
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root, and another user may not reach into the checkout.
            self.folder.symlink_to(tempfile.mkdtemp(prefix="threadpost-postgres-"))
            shutil.chown(self.folder, "nobody")
        else:
            self.folder.mkdir(mode=0o700)
        (self.folder / "password").write_text(secrets.token_hex(16))
        (self.folder / "password").chmod(0o644)
        access = ["-U", "threadpost", "--pwfile=password", "-A", "scram-sha-256"]
        command = [programs / "initdb", *access, "-E", "UTF8", "--locale=C.UTF-8", "-N", "data"]
        done = subprocess.run(command, capture_output=True, text=True, **self._as_owner())
        if done.returncode != 0:
            raise StackError(f"initdb failed:\n{done.stderr}")

    def _as_owner(self) -> dict[str, object]:
        return {"cwd": self.folder, "user": "nobody" if os.geteuid() == 0 else None}
