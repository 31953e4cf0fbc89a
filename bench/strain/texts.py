"""Messages with HTML, which both Domains sanitize."""

import time
from concurrent.futures import ThreadPoolExecutor

from common import Words, check
from threadpost_domains import Person

from bench.strain.meters import peak_mib, small_requests
from bench.strain.rig import await_message, start_thread

_COUNTS_BY_KIB = {4: 1000, 100: 100, 3000: 4}
_SENDERS = 4


def html_bodies(rig):
    """A note, a newsletter and a huge report, from four senders."""
    a, b = rig.serving("a.test", "b.test", people=1 + _SENDERS)
    users = [f"user{1 + number}" for number in range(_SENDERS)]
    ways, words, figures = [(Person(a, one), Person(b, one)) for one in users], Words(), {}
    for kib, count in _COUNTS_BY_KIB.items():
        html, each = _table(words, kib), max(1, rig.scaled(count) // _SENDERS)
        with small_requests(b) as meanwhile, ThreadPoolExecutor() as pool:
            start = time.perf_counter()
            sent = list(pool.map(_send, ways, [html] * _SENDERS, [each] * _SENDERS))
            rate = each * _SENDERS / (time.perf_counter() - start)
        for (_, reader), threads in zip(ways, sent, strict=True):
            for thread in threads:
                check(await_message(reader, thread)["body_html"] == html, "the HTML differs")
        figures[f"{kib}_kib"] = {"messages_per_s": rate, "small_p99_ms": meanwhile["p99_ms"]}
    return figures | peak_mib(a, b)


def _send(way, html, count):
    sender, reader = way
    threads = [start_thread(sender, [reader.address], body_html=html) for _ in range(count)]
    await_message(reader, threads[-1])
    return threads


def _table(words, kib):
    """Written as the sanitizer writes it, so it must arrive unchanged."""
    row = '<tr><td style="color:navy"><b>{}</b></td><td><p>{}</p></td></tr>'
    rows = (row.format(*words.some(1), " ".join(words.some(9))) for _ in range(kib * 8))
    return f"<table><tbody>{''.join(rows)}</tbody></table>"
