"""The folder that every process of a stack shares: the CA, the clock, each Domain's settings."""

import json
import os
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ControlFolder:
    path: Path

    @property
    def ca_file(self) -> Path:
        return self.path / "ca.pem"

    @property
    def ca_key_file(self) -> Path:
        return self.path / "ca.key"

    @property
    def clock_file(self) -> Path:
        return self.path / "clock" / "offset"

    def settings_file(self, domain: str) -> Path:
        """Shell assignments, which `deploy/with-settings` reads each time a process starts."""
        return self.path / f"{domain}.env"

    def settings(self, domain: str) -> dict[str, str]:
        assignments = shlex.split(self.settings_file(domain).read_text())
        return dict(assignment.split("=", 1) for assignment in assignments)

    def set_defaults(self, domain: str, variables: Mapping[str, str]) -> None:
        replace_text(self._defaults_file(domain), _assignments(variables))
        self.drop_overrides(domain)

    @contextmanager
    def overriding(
        self, domain: str, settings: Mapping[str, object], then: Callable[[], None]
    ) -> Iterator[None]:
        """Changes settings for a while, and calls `then` once the old ones are back."""
        before = self.settings(domain)
        replace_text(self.settings_file(domain), _assignments(before | as_variables(settings)))
        try:
            yield
        finally:
            replace_text(self.settings_file(domain), _assignments(before))
            then()

    def drop_overrides(self, domain: str) -> bool:
        """Whether there were any."""
        file, defaults = self.settings_file(domain), self._defaults_file(domain).read_text()
        overridden = file.exists() and file.read_text() != defaults
        replace_text(file, defaults)
        return overridden

    def _defaults_file(self, domain: str) -> Path:
        return self.path / f"{domain}.default.env"


def as_variables(settings: Mapping[str, object]) -> dict[str, str | None]:
    return {
        f"THREADPOST_{name.upper()}": value if isinstance(value, str | None) else json.dumps(value)
        for name, value in settings.items()
    }


def replace_text(file: Path, text: str) -> None:
    """Readers see the old text or the new, never half of it."""
    draft = file.with_name(f".{file.name}.{os.getpid()}")
    draft.write_text(text)
    draft.chmod(0o644)
    draft.replace(file)


def _assignments(variables: Mapping[str, str | None]) -> str:
    given = {name: value for name, value in variables.items() if value is not None}
    return "".join(f"{name}={shlex.quote(value)}\n" for name, value in given.items())
