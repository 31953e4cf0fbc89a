"""Measures Threadpost beside Postfix with Dovecot, and Synapse, in one run, and prints ratios.

    sudo .venv/bin/python bench/compare.py [delivery] [postgres] [chat] [listing] [search]

It needs root on Debian 12, and installs the peers. docs/performance.md has the method.
"""

import argparse
import json
import subprocess
import sys
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from typing import NamedTuple

SCRIPTS = Path(__file__).parent / "peers"
PROGRAM = f"--program {Path(sys.executable).parent / 'threadpost'}"
BAR_WIDTH = 40


class Figure(NamedTuple):
    """A script with its options, and a path into the JSON that it prints."""

    command: str
    path: str


class Row(NamedTuple):
    part: str
    work: str
    ours: Figure
    theirs: Figure
    target: float | None = None
    """How many times better."""
    more_is_better: bool = False


DOMAINS, VARIANTS = f"threadpost_domains.py {PROGRAM}", f"threadpost_variants.py {PROGRAM}"
POSTFIX = "postfix_dovecot.py --workloads throughput latency idle"
SYNAPSE = "synapse.py --workloads latency --latency-count 50"


def rate_row(part, database, ours, target):
    figures = (Figure(command, "throughput.messages_per_s") for command in (ours, POSTFIX))
    return Row(part, f"Messages a second, {database}", *figures, target, more_is_better=True)


def screen_row(how, theirs, target=None):
    figures = Figure(DOMAINS, "latency.p50_ms"), Figure(POSTFIX, f"{theirs}.p50_ms")
    return Row("delivery", f"Send to screen, ms; the peer is {how}", *figures, target)


def memory_row(role, letter):
    figures = (Figure(one, f"throughput.peak_pss_mib_{letter}") for one in (DOMAINS, POSTFIX))
    return Row("delivery", f"Memory of the {role} under load (PSS), MiB", *figures)


def mailbox_row(part, work, path, target):
    # Xapian would take half an hour to index 100,000 messages.
    size, fts = (20_000, "xapian") if part == "search" else (100_000, "none")
    options = f"--workloads mailbox --mailbox-size {size}"
    commands = f"{DOMAINS} {options}", f"postfix_dovecot.py {options} --fts {fts}"
    figures = (Figure(command, f"mailbox.{path}") for command in commands)
    return Row(part, work.format(f"{size:,} messages"), *figures, target)


MEDIAN = "open_connection.p50_ms"
ROWS = [
    rate_row("delivery", "SQLite", DOMAINS, 5),
    rate_row("postgres", "PostgreSQL", f"{VARIANTS} --database postgres --workloads throughput", 3),
    screen_row("polled each millisecond", "latency_noop_poll", 2),
    screen_row("pushed, by IMAP IDLE", "latency_imap_idle"),
    memory_row("sender", "a"),
    memory_row("receiver", "b"),
    Row(
        "chat",
        "Chat to screen, ms; the peer is Synapse",
        Figure(f"{VARIANTS} --workloads chat", "chat.p50_ms"),
        Figure(SYNAPSE, "latency_sync_long_poll.p50_ms"),
        4,
    ),
    mailbox_row("listing", "Newest 50 threads of {}, ms", f"newest_50_conversations.{MEDIAN}", 20),
    mailbox_row("search", "Search {} for a rare word, ms", f"search_rare.{MEDIAN}", 2),
    mailbox_row("search", "Search {} for a common word, ms", f"search_common.{MEDIAN}", 10),
    mailbox_row("search", "Import and index {}, s", "index_s", 25),
]


@cache
def run(command, scratch):
    script, *options = command.split()
    whole = [sys.executable, SCRIPTS / script, *options, "--scratch", scratch]
    figures = subprocess.check_output(whole, text=True).splitlines()[-1]
    print(figures, file=sys.stderr)
    return json.loads(figures)


def measure(figure, scratch):
    return reduce(getitem, figure.path.split("."), run(figure.command, scratch))


def print_table(results):
    print("| Work | Threadpost | Peer | Times better | Target |", "| --- " * 5 + "|", sep="\n")
    for row, ours, theirs, ratio in results:
        target = (
            f"{row.target}, {'met' if ratio >= row.target else 'not met'}" if row.target else ""
        )
        print(f"| {row.work} | {ours:,.1f} | {theirs:,.1f} | {ratio:.2f} | {target} |")


def print_chart(results):
    bars = {}
    for row, ours, theirs, _ in results:
        if row.more_is_better:
            bars[row.work.replace("Messages a second", "Threadpost")] = ours
            bars["Postfix + Dovecot"] = theirs
    for name, rate in sorted(bars.items(), key=lambda bar: -bar[1]):
        bar = "█" * round(BAR_WIDTH * rate / max(bars.values()))
        print(f"{name:24}{bar:{BAR_WIDTH}} {rate:,.0f} a second")


def main():
    parts = list(dict.fromkeys(row.part for row in ROWS))
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--scratch", default="/var/tmp/threadpost-bench", help="on a real disk")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    results = []
    for row in (row for row in ROWS if row.part in (args.parts or parts)):
        ours, theirs = measure(row.ours, args.scratch), measure(row.theirs, args.scratch)
        results.append((row, ours, theirs, ours / theirs if row.more_is_better else theirs / ours))
    print_table(results)
    print()
    print_chart(results)


if __name__ == "__main__":
    main()
