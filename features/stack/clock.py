"""The stack's clock: real time plus one offset, in a file that every process reads."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from deploy.control import replace_text


@dataclass(frozen=True)
class Clock:
    file: Path

    @property
    def offset(self) -> float:
        return float(self.file.read_text())

    def now(self) -> datetime:
        return datetime.now(UTC) + timedelta(seconds=self.offset)

    def advance(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("The clock only moves forward.")
        replace_text(self.file, f"{self.offset + seconds}\n")
