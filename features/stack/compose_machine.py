"""Starts and ends the stack of compose.yaml, and runs commands in its runner's container."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from docker.errors import DockerException

from .compose import Project
from .interface import StackError
from .record import ROOT, Record

IMAGES = {  # The variable in compose.yaml: the stand-in, the official image.
    "BASE_IMAGE": ("threadpost-python:offline", "python:3.13-slim"),
    "POSTGRES_IMAGE": ("threadpost-postgres:offline", "postgres:17"),
}


def project_name(stack_folder: Path) -> str:
    return f"threadpost-{hashlib.sha256(bytes(stack_folder)).hexdigest()[:8]}"


@cache
def compose_command() -> tuple[str, ...]:
    if not shutil.which("docker") or _fails("docker", "version"):
        raise StackError("Docker is not installed, or its engine is not running.")
    if not _fails("docker", "compose", "version"):
        return ("docker", "compose")
    if shutil.which("docker-compose"):
        return ("docker-compose",)
    raise StackError("Docker Compose is not installed.")


class ComposeMachine:
    def __init__(self, stack_folder: Path) -> None:
        self._command = compose_command()
        self._folder = stack_folder
        self._marker = self.marker(stack_folder)
        # The SDK knows DOCKER_HOST but not the client's contexts, which Docker Desktop uses.
        os.environ.setdefault("DOCKER_HOST", _engine_address())
        try:
            self._project = Project(project_name(stack_folder))
        except DockerException as error:
            raise StackError(f"The Docker engine does not answer: {error}") from None

    @staticmethod
    def marker(stack_folder: Path) -> Path:
        """Exists while the engine may hold containers or volumes of this stack."""
        return stack_folder / "docker"

    def up(self, record: Record, arguments: Sequence[str]) -> None:
        images = {variable: self._obtain(*choices) for variable, choices in IMAGES.items()}
        ports = {f"PORT_{name.upper().replace('-', '_')}": n for name, n in record.ports.items()}
        variables = images | ports | {"DATABASE": record.database}
        self._marker.write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
        print("Building the image, which takes a minute or two the first time…")
        # Always, so that the stack never tests stale code. Unchanged layers are reused.
        if self._compose("build", "setup", quiet=True):
            raise StackError("The image could not be built.")
        if self._compose("up", "--detach", "--remove-orphans", *arguments, quiet=True):
            with suppress(StackError):
                print(self._project.log_tail("setup", 15), file=sys.stderr)
            raise StackError("The containers could not be started.")

    def down(self, reset: bool) -> None:
        self._project.remove_one_offs()
        volumes = ["--volumes"] if reset else []
        if self._compose("down", "--remove-orphans", *volumes, quiet=True):
            raise StackError("The containers could not be removed.")
        if reset:
            self._marker.unlink()

    def run(self, *command: str) -> int:
        """Runs a command in the checkout, on the stack's network, as the calling user."""
        self._project.remove_one_offs()
        try:
            return self._compose("run", "--no-deps", "-T", "runner", *command)
        finally:
            self._project.remove_one_offs()

    def _obtain(self, stand_in: str, official: str) -> str:
        images = self._project.engine.images
        for name in (stand_in, official):
            if images.list(name):
                return name
        print(f"Pulling {official}…", flush=True)
        if _fails("docker", "pull", official):
            raise StackError(
                f"{official} cannot be pulled; deploy/offline-images makes a stand-in."
            )
        return official

    def _compose(self, *arguments: str, quiet: bool = False) -> int:
        """With `quiet`, its output is shown only if it fails."""
        command = [*self._command, "-p", self._project.name, "--env-file", self._marker, *arguments]
        done = subprocess.run(
            command,
            cwd=ROOT,
            env=os.environ | self._variables() | ({} if quiet else {"COMPOSE_PROGRESS": "quiet"}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if quiet else None,
            stderr=subprocess.STDOUT if quiet else None,
            text=True,
        )
        if quiet and done.returncode:
            print(done.stdout, file=sys.stderr)
        return done.returncode

    def _variables(self) -> dict[str, str]:
        # Outside Linux the engine is in a virtual machine, where its socket is root's.
        socket = Path(os.environ["DOCKER_HOST"].removeprefix("unix://"))
        on_this_machine = sys.platform == "linux" and socket.is_socket()
        return {
            "PROJECT": self._project.name,
            "STACK_DIR": str(self._folder),
            "CALLER": f"{os.getuid()}:{os.getgid()}",
            "ENGINE_SOCKET": str(socket) if on_this_machine else "/var/run/docker.sock",
            "ENGINE_GROUP": str(socket.stat().st_gid if on_this_machine else 0),
        }


def _engine_address() -> str:
    command = ["docker", "context", "inspect", "--format", "{{.Endpoints.docker.Host}}"]
    return subprocess.check_output(command, text=True).strip()


def _fails(*command: str) -> bool:
    return subprocess.run(command, capture_output=True).returncode != 0
