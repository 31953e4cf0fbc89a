"""A function from text to text, run in child processes whose time and memory are capped.

A child starts on first use, serves one text after another, and leaves when it has idled.
"""

import resource
import select
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import LifoQueue
from typing import IO, NoReturn, cast

_CHILDREN = 2
_CPU_SECONDS = 5
_MEMORY_BYTES = 512 << 20
_IDLE_SECONDS = 30
_IDLED, _REFUSED = 0, 3
_RESULT, _COMPLAINT = "+", "-"  # the first character of an answer
_PAST_A_LIMIT = (_REFUSED, -signal.SIGPROF, -signal.SIGABRT)  # Rust aborts when out of memory


class TooCostly(Exception):
    """The text took the function past a limit, or made it fail."""


class Confined:
    def __init__(self, module: str) -> None:
        """Run as a program, the module must call `serve`."""
        self._command = [sys.executable, "-P", "-m", module]
        self._places: LifoQueue[_Child | None] = LifoQueue()
        for _ in range(_CHILDREN):
            self._places.put(None)

    def __call__(self, text: str) -> str:
        """Blocks. A ValueError is the function's own. An OSError is no fault of the text, and is
        worth another try."""
        child, reusable = self._places.get(), None
        try:
            while child is None or (answer := child.ask(text)) is None:
                child = _Child(self._command)
            reusable = child  # never one that was interrupted: its answer would go to the next text
        finally:
            self._places.put(reusable)
        if answer.startswith(_COMPLAINT):
            raise ValueError(answer[1:])
        return answer[1:]


class _Child:
    def __init__(self, command: list[str]) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True
        )

    def ask(self, text: str) -> str | None:
        """None if it has left for want of work."""
        with suppress(BrokenPipeError, EOFError):
            _write(cast(IO[bytes], self._process.stdin), text)
            return _read(cast(IO[bytes], self._process.stdout))
        with suppress(BrokenPipeError), self._process:  # closes its pipes
            self._process.wait()
        if (status := self._process.returncode) in _PAST_A_LIMIT:
            raise TooCostly
        if status != _IDLED:
            raise OSError(f"A child process ended with status {status}.")
        return None


def serve(work: Callable[[str], str]) -> NoReturn:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    while select.select([sys.stdin], [], [], _IDLE_SECONDS)[0]:
        text = _read(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS)  # unhandled, its signal ends us
        try:
            _write(sys.stdout.buffer, _RESULT + work(text))
        except ValueError as error:
            _write(sys.stdout.buffer, _COMPLAINT + str(error))
        except BaseException:  # a panic in Rust is no Exception
            sys.exit(_REFUSED)
    sys.exit(_IDLED)


def _write(pipe: IO[bytes], text: str) -> None:
    data = text.encode()
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def _read(pipe: IO[bytes]) -> str:
    size = pipe.read(8)
    data = pipe.read(int.from_bytes(size))
    if len(size) < 8 or len(data) < int.from_bytes(size):
        raise EOFError
    return data.decode()
