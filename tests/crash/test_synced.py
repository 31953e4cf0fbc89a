"""No 201 or 202 leaves before its data is synced, as the system calls of a real `serve` show.

Killing a process cannot show this, since the kernel keeps what was written. Each request carries
marks, `text-N` in its row and `file-N` in a file's name and bytes, which are followed to the disk.
"""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from deploy.test_peer.envelope import attachment
from features.stack.processes import Processes
from tests.support.domain import Domain
from tests.support.installation import THREADPOST, Installation
from tests.support.machine import eventually, require

MARK = re.compile(r"(?:text|file)-\d{3}")
READS = {"read", "recvfrom"}
WRITES = {"write", "writev", "pwrite64", "sendto", "sendmsg"}
SYNCS = {"fsync", "fdatasync"}
RENAMES = {"rename", "renameat", "renameat2"}
EACH = 8


class Call(NamedTuple):
    name: str
    target: str
    text: str
    start: int
    end: int


def read_calls(trace):
    """strace splits a call in two lines when another thread's comes between."""
    unfinished = {}
    for end, line in enumerate(trace.splitlines()):
        thread, text = line.split(maxsplit=1)
        if text.endswith("<unfinished ...>"):
            unfinished[thread] = end, text
            continue
        start, before = unfinished.pop(thread, (end, ""))
        text = before + text
        if (call := re.match(r"(\w+)\((?:\d+<(.*?)>)?", text)) and re.search(r"= \d+$", text):
            yield Call(call[1], call[2] or "", text, start, end)


def acceptances(calls):
    """Each mark of a request, with the call that began to accept that request."""
    asked = {}
    for call in (one for one in calls if one.target.startswith("socket:")):
        if call.name in READS:
            asked[call.target] = asked.get(call.target, "") + call.text
        elif re.search(r'"HTTP/1.1 20[12] ', call.text):
            yield from ((mark, call) for mark in set(MARK.findall(asked.pop(call.target))))


def is_synced(calls, path, after):
    return any(one.name in SYNCS and one.target == path and one.start > after.end for one in calls)


def first_write(calls, mark, place):
    writes = (one for one in calls if one.name in WRITES and place in one.target)
    return next((one for one in writes if mark in one.text), None)


def row_is_durable(calls, mark):
    write = first_write(calls, mark, "threadpost.db-wal")
    return write and is_synced(calls, write.target, write)


def file_is_durable(calls, mark):
    """Written, synced, renamed, and then its folder synced."""
    write = first_write(calls, mark, "/blobs/")
    rename = write and next(
        (c for c in calls if c.name in RENAMES and write.target in c.text), None
    )
    return (
        rename
        and is_synced([one for one in calls if one.end < rename.start], write.target, write)
        and is_synced(calls, str(Path(write.target).parent), rename)
    )


def accepted_too_soon(calls):
    for mark, answer in acceptances(calls):
        before = [one for one in calls if one.end < answer.start]
        has_file = mark.startswith("file")
        if not row_is_durable(before, mark) or (has_file and not file_is_durable(before, mark)):
            yield mark


def send_and_receive(a, alice, peer, number):
    upload = alice.upload(f"file-1{number:02}", f"file-1{number:02}".encode())
    thread = alice.write(f"pat@{peer.name}", body=f"text-1{number:02}", attachments=[upload["id"]])
    alice.reply(thread, f"text-2{number:02}")
    envelope = peer.envelope(alice, body=f"text-3{number:02}")
    envelope["attachments"] = [attachment(f"file-3{number:02}", f"file-3{number:02}".encode())]
    assert peer.post(a, envelope).status_code == 202


def test_no_201_or_202_leaves_before_its_rows_and_files_are_synced(network, peer, tmp_path):
    require(shutil.which("strace"), "strace is not installed")
    a = Domain(network, "a.test", {"database_url": None})
    a.url = f"http://127.0.0.1:{a.port}"  # strace cannot read TLS
    a.http, alice = a.client(), a.person("alice")
    trace, processes = tmp_path / "trace", Processes(tmp_path)
    traced = ",".join(f"?{name}" for name in READS | WRITES | SYNCS | RENAMES)
    strace = ["strace", "--seccomp-bpf", "-fy", "-s", 9000, "-e", f"trace={traced}", "-o", trace]
    serve = [*THREADPOST, "serve", "--no-worker", "--port", a.port]

    server = processes.start("serve", strace + serve, env=Installation.of(a).environment())
    try:
        eventually(lambda: '"started"' in processes.log_tail("serve", 10), 240)
        with ThreadPoolExecutor(4) as pool:  # so that requests share commits
            list(pool.map(lambda number: send_and_receive(a, alice, peer, number), range(EACH)))
    finally:
        processes.end(["serve"])
        server.wait()
        a.close()

    calls = list(read_calls(trace.read_text()))
    assert len(list(acceptances(calls))) == 5 * EACH
    assert list(accepted_too_soon(calls)) == []
    for place, marks in (("-wal", 5 * EACH), ("/blobs/", 2 * EACH)):  # the check can fail
        unsynced = [one for one in calls if not (one.name in SYNCS and place in one.target)]
        assert len(list(accepted_too_soon(unsynced))) == marks
