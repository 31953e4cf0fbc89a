"""What tests need of the machine."""

import os
import socket
import time

import pytest


def require(present, reason):
    """Skips where something is missing, except in CI and under `./check.sh --all`."""
    if not present:
        (pytest.fail if os.environ.get("REQUIRE_ALL") else pytest.skip)(reason)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60):
    """The first truthy result of `check`, which may also fail by assertion until then."""
    deadline = time.monotonic() + seconds
    while True:
        is_late = time.monotonic() > deadline
        try:
            if result := check():
                return result
        except AssertionError:
            if is_late:
                raise
        assert not is_late, f"still false after {seconds} seconds"
        time.sleep(0.02)
