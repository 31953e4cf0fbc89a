"""Shared parts of the peer benchmarks: text, certificates, processes, figures."""

import argparse
import contextlib
import email.utils
import fcntl
import itertools
import math
import os
import random
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HOST = "127.0.0.1"
BODY_BYTES = 2048
DEADLINE_S = 100  # no timed run goes on for longer than this
# Search words: name, word (of letters that no generated word has), one message in how many.
PLANTED = (("rare", "zyxquoj", 10_000), ("common", "jazqyx", 4))


def log(*parts):
    print(time.strftime("%H:%M:%S"), *parts, file=sys.stderr, flush=True)


def run(*command, **options):
    """Run a command to its end and return its output."""
    done = subprocess.run(
        [str(part) for part in command],
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        **options,
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} exited {done.returncode}:\n{done.stdout[-2000:]}")
    return done.stdout.strip()


def parser(description, workloads, count):
    p = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    p.add_argument("--scratch", type=Path, help="folder to work in and keep; else a temporary one")
    p.add_argument(
        "--workloads",
        nargs="*",
        choices=workloads,
        default=workloads[:2],
        help="what to measure; set-up is always measured",
    )
    p.add_argument("--count", type=int, default=count, help="messages in a throughput run")
    p.add_argument("--concurrency", type=int, default=16, help="senders, each with one recipient")
    p.add_argument("--latency-count", type=int, default=200, help="messages in a latency run")
    p.add_argument("--runs", type=int, default=3, help="runs to take the median of")
    p.add_argument("--lock", type=Path, help="file to flock during each busy phase")
    return p


@contextlib.contextmanager
def workspace(scratch):
    """Yield (scratch folder, fresh data folder, exit stack); tidy up on any exit."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with contextlib.ExitStack() as stack:
        if scratch is None:
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="peer-")))
            scratch.chmod(0o755)
        scratch = scratch.resolve()
        scratch.mkdir(parents=True, exist_ok=True)
        data = Path(tempfile.mkdtemp(prefix="run-", dir=scratch))
        data.chmod(0o755)  # the servers drop to other users
        yield scratch, data, stack


@contextlib.contextmanager
def locked(path):
    """Hold the same lock as flock(1), so that benchmarks on one machine take turns."""
    if path is None:
        yield
        return
    with path.open("a") as handle:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    time.sleep(0.2)  # let a waiter in


def apt_install(packages):
    """Install missing Debian packages without starting their services."""

    def missing(name):
        state = subprocess.run(
            ["dpkg-query", "-Wf", "${db:Status-Status}", name], capture_output=True, text=True
        )
        return state.stdout != "installed"

    wanted = [name for name in packages if missing(name)]
    if not wanted:
        return
    policy = Path("/usr/sbin/policy-rc.d")
    with contextlib.ExitStack() as stack:
        if not policy.exists():
            policy.write_text("#!/bin/sh\nexit 101\n")
            stack.callback(policy.unlink)
            policy.chmod(0o755)
        if subprocess.run([policy, wanted[0], "start"]).returncode != 101:
            raise SystemExit(f"{policy} would let services start; install {wanted} yourself")
        if "postfix" in wanted:
            run(
                "debconf-set-selections",
                input="postfix postfix/main_mailer_type select No configuration\n",
            )
        run("apt-get", "update")
        run(
            "apt-get",
            "install",
            "-y",
            "--no-install-recommends",
            *wanted,
            env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"},
        )


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [
            stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1]
            for _ in range(count)
        ]


def wait_until(condition, what, timeout=DEADLINE_S, interval=0.02):
    end = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > end:
            raise TimeoutError(what)
        time.sleep(interval)


def wait_for_port(port):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    wait_until(listening, f"nothing listens on port {port}", timeout=60, interval=0.05)


NEW_CERT = (
    "openssl",
    "req",
    "-x509",
    "-newkey",
    "ec",
    "-pkeyopt",
    "ec_paramgen_curve:P-256",
    "-nodes",
    "-days",
    "2",
)


def make_ca(folder):
    run(
        *NEW_CERT,
        "-subj",
        "/CN=Benchmark CA",
        "-addext",
        "keyUsage=critical,keyCertSign",
        "-keyout",
        folder / "ca.key",
        "-out",
        folder / "ca.pem",
    )
    return folder / "ca.pem"


def make_cert(ca, folder, alt_name):
    """Write tls.pem and tls.key for alt names such as DNS:a.test,IP:127.0.0.1."""
    run(
        *NEW_CERT,
        "-subj",
        "/CN=" + alt_name.split(",")[0].split(":")[1],
        "-CA",
        ca,
        "-CAkey",
        ca.with_suffix(".key"),
        "-addext",
        "subjectAltName=" + alt_name,
        "-addext",
        "basicConstraints=CA:FALSE",
        "-keyout",
        folder / "tls.key",
        "-out",
        folder / "tls.pem",
    )


def config_lines(text):
    """Count lines that say something: not blank, not a lone closing brace."""
    return sum(line.strip() not in ("", "}") for line in text.splitlines())


class Words:
    """Repeatable text from 20,000 made-up words with Zipf frequencies."""

    def __init__(self, seed=1):
        self.random = random.Random(seed)
        syllables = [c + v for c in "bcdfghklmnprstvw" for v in "aeiou"]
        words = {}
        while len(words) < 20_000:
            words["".join(self.random.choices(syllables, k=self.random.randint(2, 4)))] = None
        self.words = list(words)
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, 20_001)))

    def some(self, count):
        return self.random.choices(self.words, cum_weights=self.weights, k=count)

    def body(self, first=()):
        words = [*first, *self.some(BODY_BYTES // 5 + 1)]
        lines = (" ".join(words[at : at + 9]) for at in range(0, len(words), 9))
        return "\n".join(lines)[: BODY_BYTES - 1] + "."


def fill_maildir(maildir, owner, numbers, words):
    """Write messages in conversations of four, interleaved, and yield their paths.

    One in five is unread.
    """
    for number in numbers:
        turn = number % 100 // 25
        root, when = number - 25 * turn, 1_700_000_000 + 60 * number
        subject = " ".join(
            words.words[(root * step + root // 20_000) % 20_000] for step in (1, 7, 13, 31)
        )
        head = [
            f"From: Person {number % 499} <person{number % 499}@a.test>",
            f"To: {owner}",
            f"Subject: {'Re: ' * bool(turn)}{subject}",
            f"Date: {email.utils.formatdate(when)}",
            f"Message-ID: <{number}@a.test>",
        ]
        if turn:
            head += [
                f"In-Reply-To: <{number - 25}@a.test>",
                "References: " + " ".join(f"<{n}@a.test>" for n in range(root, number, 25)),
            ]
        planted = [word for _, word, every in PLANTED if number % every == 0]
        text = "\n".join(head) + "\n\n" + words.body(planted) + "\n"
        sizes = f"S={len(text)},W={len(text) + text.count(chr(10))}"
        path = maildir / f"cur/{when}.M{number}.bench,{sizes}:2,{'S' * bool(number % 5)}"
        path.write_text(text)
        os.utime(path, (when, when))
        yield path


class Processes:
    """The processes of one server: starts them, meters them, stops them."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.roots = folder, stack, []

    def start(self, name, *command, stop_signal=signal.SIGTERM, env=None, **options):
        with (self.folder / f"{name}.out").open("ab") as out:
            # A bare environment, so that no proxy setting reaches a server.
            child = subprocess.Popen(
                [str(part) for part in command],
                cwd=self.folder,
                env={"PATH": os.environ["PATH"], **(env or {})},
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
                start_new_session=True,
                **options,
            )
        self.roots.append(child.pid)
        self.stack.callback(self._stop, child, stop_signal)
        return child

    def _stop(self, child, stop_signal):
        family = self._family([child.pid])
        child.send_signal(stop_signal)
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(15)

        def left():  # same id and same start time, so never a stranger
            return [
                pid
                for pid, stat in family.items()
                if (now := self._stat(pid)) and now[19] == stat[19] and now[0] != "Z"
            ]

        with contextlib.suppress(TimeoutError):
            wait_until(lambda: not left(), "stopping", timeout=2)
        for pid in left():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        child.wait()

    @staticmethod
    def _stat(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        except OSError:
            return None

    def _family(self, roots):
        family, todo = {}, list(roots)
        while todo:
            pid = todo.pop()
            if stat := self._stat(pid):
                family[pid] = stat
                with contextlib.suppress(OSError):
                    todo += map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())
        return family

    def cpu_seconds(self):
        """User plus system time of live processes and of those they have reaped."""
        total = 0.0
        for pid, stat in self._family(self.roots).items():
            with contextlib.suppress(OSError):
                total += time.clock_gettime((~pid << 3) | 2)  # clock_getcpuclockid(pid)
            total += (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK")
        return total

    def memory(self):
        family = self._family(self.roots)
        kib = {"Rss:": 0, "Pss:": 0}
        for pid in family:
            with contextlib.suppress(OSError):
                for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines():
                    key, value = line.split()[:2]
                    if key in kib:
                        kib[key] += int(value)
        return {
            "rss_mib": kib["Rss:"] / 1024,
            "pss_mib": kib["Pss:"] / 1024,
            "processes": len(family),
        }


def throughput(servers, pairs, count, words):
    """Time `count` messages from the first submit until all are readable.

    A pair is one sender and one recipient, with mark(), send(body), arrived() and
    verify(bodies). Recipients poll only once their sender is done. Every body is read
    back and compared after the clock has stopped.
    """
    shares = [[words.body() for _ in range(at, count, len(pairs))] for at in range(len(pairs))]
    peaks, finished = {}, threading.Event()

    def sample():
        for name, server in servers.items():
            for key, value in server.memory().items():
                peaks[f"peak_{key}_{name}"] = max(value, peaks.get(f"peak_{key}_{name}", 0))

    def sampler():
        while not finished.wait(1):
            sample()

    def drive(pair, bodies):
        for body in bodies:
            if time.perf_counter() - start > DEADLINE_S:
                raise TimeoutError("too slow: lower --count")
            pair.send(body)
        submitted = time.perf_counter() - start
        wait_until(pair.arrived, "messages did not arrive", DEADLINE_S - submitted, 0.1)
        return submitted, time.perf_counter() - start

    for pair in pairs:
        pair.mark()
    cpu = {name: server.cpu_seconds() for name, server in servers.items()}
    threading.Thread(target=sampler, daemon=True).start()
    own_cpu, start = time.process_time(), time.perf_counter()
    try:
        with ThreadPoolExecutor(len(pairs)) as pool:
            submitted, readable = map(max, zip(*pool.map(drive, pairs, shares), strict=True))
    finally:
        finished.set()
    own_cpu = time.process_time() - own_cpu
    cpu = {name: server.cpu_seconds() - cpu[name] for name, server in servers.items()}
    sample()
    for pair, bodies in zip(pairs, shares, strict=True):
        pair.verify(bodies)
    return {
        "messages_per_s": count / readable,
        "accepted_per_s": count / submitted,
        "cpu_ms_per_message": 1000 * sum(cpu.values()) / count,
        **{f"cpu_ms_per_message_{name}": 1000 * used / count for name, used in cpu.items()},
        "cpu_ms_per_message_load_generator": 1000 * own_cpu / count,
        **peaks,
    }


def latency(send, receive, count, words, pause=0.02):
    """Time single messages from submit until the listening recipient holds the body."""

    def listen():
        return receive(), time.perf_counter()

    times, end = [], time.monotonic() + DEADLINE_S
    with ThreadPoolExecutor(1) as pool:
        for _ in range(count):
            if time.monotonic() > end:
                raise TimeoutError("too slow: lower --latency-count")
            body, listener = words.body(), pool.submit(listen)
            time.sleep(pause)  # the recipient is listening before the clock starts
            start = time.perf_counter()
            send(body)
            received, stop = listener.result()
            check(received == body, "the recipient read another body")
            times.append(stop - start)
    return percentiles(times)


def check(condition, complaint):
    if not condition:
        raise RuntimeError(complaint)


def percentiles(seconds):
    ordered = sorted(seconds)
    return {
        "p50_ms": 1000 * statistics.median(ordered),
        "p99_ms": 1000 * ordered[math.ceil(0.99 * len(ordered)) - 1],
        "samples": len(ordered),
    }


def repeat(name, args, measure):
    """Measure --runs times; return the median of each figure, and the runs."""
    runs = []
    for _ in range(args.runs):
        with locked(args.lock):
            runs.append(measure())
        log(name, rounded(runs[-1]))
    return {**{key: statistics.median(one[key] for one in runs) for key in runs[0]}, "runs": runs}


def rounded(value):
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return round(value, 2) if isinstance(value, float) else value


def give(path, user):
    path.mkdir(parents=True, exist_ok=True)
    shutil.chown(path, user)
    return path
