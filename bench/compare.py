"""Measures Threadpost beside Postfix with Dovecot, and Synapse, in one run, and prints ratios.

    sudo .venv/bin/python bench/compare.py [delivery] [postgres] [chat] [mailbox]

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

POSTFIX = "postfix_dovecot.py"
THREADPOST = f"threadpost_domains.py {PROGRAM}"
ON_POSTGRES = f"threadpost_variants.py {PROGRAM} --database postgres --workloads throughput"
CHAT = f"threadpost_variants.py {PROGRAM} --workloads chat"
SYNAPSE = "synapse.py --workloads latency --latency-count 50"
BIG_MAILBOX = "--workloads mailbox --mailbox-size 100000"
# Xapian would take half an hour to index 100,000 messages.
SMALL_MAILBOX = "--workloads mailbox --mailbox-size 4000"


class Row(NamedTuple):
    part: str
    work: str
    ours: str
    theirs: str
    figure: str
    their_figure: str = ""
    more_is_better: bool = False


def mailbox_row(work, size, fts, figure):
    theirs = f"{POSTFIX} {size} --fts {fts}"
    return Row("mailbox", work, f"{THREADPOST} {size}", theirs, f"mailbox.{figure}")


RATE, MEDIAN = "throughput.messages_per_s", "open_connection.p50_ms"
ROWS = [
    Row("delivery", "Messages a second, SQLite", THREADPOST, POSTFIX, RATE, more_is_better=True),
    Row(
        "delivery",
        "Send to screen, ms",
        THREADPOST,
        POSTFIX,
        "latency.p50_ms",
        "latency_noop_poll.p50_ms",
    ),
    Row("delivery", "Sender's memory, MiB", THREADPOST, POSTFIX, "throughput.peak_pss_mib_a"),
    Row("delivery", "Receiver's memory, MiB", THREADPOST, POSTFIX, "throughput.peak_pss_mib_b"),
    Row("postgres", "Messages a second, PostgreSQL", ON_POSTGRES, POSTFIX, RATE, "", True),
    Row(
        "chat", "Chat to screen, ms", CHAT, SYNAPSE, "chat.p50_ms", "latency_sync_long_poll.p50_ms"
    ),
    mailbox_row(
        "Newest 50 of 100,000, ms", BIG_MAILBOX, "none", f"newest_50_conversations.{MEDIAN}"
    ),
    mailbox_row("Rare word in 4,000, ms", SMALL_MAILBOX, "xapian", f"search_rare.{MEDIAN}"),
    mailbox_row("Common word in 4,000, ms", SMALL_MAILBOX, "xapian", f"search_common.{MEDIAN}"),
    mailbox_row("Import and index 4,000, s", SMALL_MAILBOX, "xapian", "index_s"),
]


@cache
def run(command, scratch):
    script, *options = command.split()
    whole = [sys.executable, SCRIPTS / script, *options, "--scratch", scratch]
    figures = subprocess.check_output(whole, text=True).splitlines()[-1]
    print(figures, file=sys.stderr)
    return json.loads(figures)


def main():
    parts = list(dict.fromkeys(row.part for row in ROWS))
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("--scratch", default="/var/tmp/threadpost-bench", help="on a real disk")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    table = ["| Work | Threadpost | Peer | Times better |", "| --- | --- | --- | --- |"]
    for row in (row for row in ROWS if row.part in (args.parts or parts)):
        ours = reduce(getitem, row.figure.split("."), run(row.ours, args.scratch))
        path = (row.their_figure or row.figure).split(".")
        theirs = reduce(getitem, path, run(row.theirs, args.scratch))
        ratio = ours / theirs if row.more_is_better else theirs / ours
        table.append(f"| {row.work} | {ours:,.1f} | {theirs:,.1f} | {ratio:.1f} |")
    print("\n".join(table))


if __name__ == "__main__":
    main()
