"""The `threadpost` command as real processes, on one data folder."""

import json
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress

from tests.support.machine import eventually

THREADPOST = [sys.executable, "-m", "threadpost_cli"]


class Installation:
    program = THREADPOST

    def __init__(self, data_dir, **settings):
        """Unless told otherwise, every peer is a closed port on loopback."""
        self.data_dir = data_dir
        self.settings = {"connect_to": {"*": "127.0.0.1:1"}, **settings}
        self._processes = []

    @classmethod
    def of(cls, domain):
        """Of a Domain on a test's `network`."""
        names = ("database_url", "blob_url", "ca_file", "connect_to", "clock_offset_file")
        return cls(domain.data_dir, **{name: getattr(domain.db.settings, name) for name in names})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self._processes:
            process.kill()

    def environment(self, **settings):
        chosen = {"data_dir": self.data_dir} | self.settings | settings
        return os.environ | {
            f"THREADPOST_{name.upper()}": json.dumps(value)
            if isinstance(value, dict | list)
            else str(value)
            for name, value in chosen.items()
            if value is not None
        }

    def attempt(self, *arguments, program=THREADPOST, **settings):
        return subprocess.run(
            [*program, *map(str, arguments)],
            env=self.environment(**settings),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=200,
        )

    def run(self, *arguments, **settings):
        """What a command that succeeds prints."""
        done = self.attempt(*arguments, **settings)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def failure(self, *arguments, **settings):
        """The one line of a command that fails."""
        done = self.attempt(*arguments, **settings)
        assert done.returncode == 1, done.stdout + done.stderr
        assert done.stderr.startswith("threadpost: ") and done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    def spawn(self, *arguments, **settings):
        log_file = self.data_dir.with_name(f"{self.data_dir.name}-{len(self._processes)}.log")
        self._processes.append(Process(arguments, self.environment(**settings), log_file))
        return self._processes[-1]


class Process:
    def __init__(self, arguments, environment, log_file):
        self.arguments, self.log_file = arguments, log_file
        with log_file.open("w") as log:
            command = [*THREADPOST, *map(str, arguments)]
            self._popen = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        self.pid = self._popen.pid

    def lines(self, event=None):
        """Its log so far. A line that is not JSON fails the test."""
        whole = self.log_file.read_text().split("\n")[:-1]
        with suppress(ValueError):
            return [line for line in map(json.loads, whole) if event in (None, line["event"])]
        raise RuntimeError("\n".join(["The log is not JSON:", *whole]))

    def started(self):
        """Waits for the line that says so."""
        return eventually(lambda: self.lines("started"), 180)[0]

    def is_running(self):
        return self._popen.poll() is None

    def limit_files_to(self, size):
        """Every write past that offset fails, as on a full disk. Its log is such a file too."""
        resource.prlimit(self.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def terminate(self):
        self._popen.send_signal(signal.SIGTERM)

    def wait(self):
        return self._popen.wait(120)

    def kill(self):
        self._popen.kill()
        self._popen.wait()
