"""Messages with files."""

import os
from concurrent.futures import ThreadPoolExecutor

from common import check
from threadpost_domains import Person

from bench.strain.meters import peak_mib, small_requests, timed
from bench.strain.rig import await_message, start_thread

MIB = 1 << 20
_SENDERS_EACH_WAY = 2


def large_files(rig):
    """25 MiB files are uploaded, sent and downloaded both ways, with no rest between them."""
    a, b = rig.serving("a.test", "b.test", people=1 + _SENDERS_EACH_WAY)
    users = [f"user{1 + number}" for number in range(_SENDERS_EACH_WAY)]
    ways = [(Person(x, user), Person(y, user)) for x, y in [(a, b), (b, a)] for user in users]
    each, filler = rig.scaled(10), os.urandom(25 * MIB - 16)

    def keep_sending(way):
        for _ in range(each):
            _send_and_fetch(*way, [os.urandom(16) + filler])  # equal files would be stored once

    with small_requests(a) as on_a, small_requests(b) as on_b, ThreadPoolExecutor() as pool:
        before = a.cpu_seconds() + b.cpu_seconds()
        took, _ = timed(lambda: list(pool.map(keep_sending, ways)))
        cpu = a.cpu_seconds() + b.cpu_seconds() - before
    count = each * len(ways)
    figures = {"files": count, "mib_per_s": 25_000 * count / took, "cpu_s_per_file": cpu / count}
    return figures | peak_mib(a, b) | {"small_requests_a": on_a, "small_requests_b": on_b}


def many_files(rig):
    """A message with 64 files of 100 KiB."""
    a, b = rig.serving("a.test", "b.test", people=2)
    way, count = (Person(a, "user1"), Person(b, "user1")), rig.scaled(64)
    with small_requests(b) as meanwhile:
        runs = [
            _send_and_fetch(*way, [os.urandom(100 * 1024) for _ in range(count)]) for _ in range(5)
        ]
    medians = {step: sorted(run[step] for run in runs)[2] for step in runs[0]}
    return {"files": count, **medians, **peak_mib(a, b), "small_requests_b": meanwhile}


def _send_and_fetch(sender, reader, contents):
    def upload():
        return [sender.call("POST", "/uploads?name=file.bin", one)["id"] for one in contents]

    def download(message):
        return [reader.call("GET", f"/attachments/{one['id']}") for one in message["attachments"]]

    times = {}
    times["upload_ms"], ids = timed(upload)
    times["send_ms"], thread = timed(start_thread, sender, [reader.address], attachments=ids)
    times["deliver_ms"], message = timed(await_message, reader, thread)
    times["download_ms"], fetched = timed(download, message)
    check(fetched == contents, "the files differ")
    return times
