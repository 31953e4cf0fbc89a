"""What is known about a stack that is up, kept in its folder for every process that uses it."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

ROOT = Path(__file__).resolve().parents[2]


def stack_folder() -> Path:
    return Path(os.environ.get("STACK_DIR", ROOT / ".stack")).absolute()


@dataclass(frozen=True)
class Record:
    kind: Literal["local", "docker"]
    database: Literal["sqlite", "postgres"]
    commit: str
    ports: dict[str, int]  # On this machine's loopback.
    project: str  # The compose project's name.

    def __str__(self) -> str:
        where = "local processes" if self.kind == "local" else "Docker"
        database = "SQLite" if self.database == "sqlite" else "PostgreSQL"
        return f"commit {self.commit} on {where} with {database}"

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "stack.json").write_text(json.dumps(asdict(self), indent=2))

    @staticmethod
    def load(folder: Path) -> "Record | None":
        file = folder / "stack.json"
        return Record(**json.loads(file.read_text())) if file.exists() else None

    @staticmethod
    def forget(folder: Path) -> None:
        (folder / "stack.json").unlink(missing_ok=True)
