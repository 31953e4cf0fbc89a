"""Deadlines. A story waits by looking again, and a `@serial` one by moving the clock too."""

import time
from collections.abc import Callable

from . import queues

POLL_SECONDS = 0.05
# Real time that a check gets before the clock first moves, and after the clock's deadline.
PATIENCE_SECONDS = 1
GRACE_SECONDS = 20
STRIDES_PER_DEADLINE = 15


def eventually(context, seconds: float, check: Callable):
    """Calls `check` until it raises no AssertionError, or fails with its last complaint."""
    wait = _VirtualWait(context, seconds) if context.is_serial else _RealWait(seconds)
    while True:
        # Read first, so that a failure always rests on a look taken after the deadline.
        is_last_look = wait.is_over()
        try:
            return check()
        except AssertionError as complaint:
            if is_last_look:
                raise AssertionError(f"Still so after {seconds} seconds:\n{complaint}") from None
        wait.pause()


def require_serial(context) -> None:
    assert context.is_serial, "This step disturbs every other story. Tag the scenario @serial."


def jump(context, seconds: float) -> None:
    """Lets the workers finish what is due, moves the clock, and signs people in again."""
    require_serial(context)
    wait = _RealWait(60)
    while due := queues.due_jobs(context):
        assert not wait.is_over(), f"The workers never settled. Still due: {due}"
        wait.pause()
    context.stack.clock.advance(seconds)
    for person in context.cast.present:
        person.sign_in()


class _RealWait:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    def is_over(self) -> bool:
        return time.monotonic() > self._end

    def pause(self) -> None:
        time.sleep(POLL_SECONDS)


class _VirtualWait:
    """Moves the clock only while the workers have nothing to do but wait for it."""

    def __init__(self, context, seconds: float) -> None:
        self._context = context
        self._left = seconds
        self._is_idle = False
        self._stride = seconds / STRIDES_PER_DEADLINE
        self._patience = _RealWait(PATIENCE_SECONDS)
        self._grace = _RealWait(min(seconds, 60) + GRACE_SECONDS)

    def is_over(self) -> bool:
        return self._grace.is_over()

    def pause(self) -> None:
        was_idle = self._is_idle
        self._is_idle = self._patience.is_over() and not queues.due_jobs(self._context)
        # Idle both before and after the failed look, or the work may just have been done.
        if was_idle and self._is_idle and self._left > 0:
            self._is_idle = False
            self._context.stack.clock.advance(min(self._stride, self._left))
            self._left -= self._stride
            self._grace = _RealWait(min(max(self._left, 0), 60) + GRACE_SECONDS)
        self._grace.pause()
