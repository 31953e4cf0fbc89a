"""How soon the web client shows each main screen of a large mailbox, and how much it weighs.

    python -m bench.browser [--messages 100000] [--runs 15] [--data FOLDER]

A real `threadpost serve` and real Chromium share this machine, over loopback. Times are taken in
the page, and end at the frame after the one that first holds the content. Each run is a new
browser profile, so a screen is timed on its first use, with only what the client loads ahead.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from bench.browser_data import prepare
from tests.browser.visitor import Visitor, launch
from tests.support.installation import Installation
from tests.support.machine import free_port
from threadpost.web.assets import load_client

LOADING_MS, ACTING_MS, MOST_KB = 300, 100, 150
PAUSE_MS = 500  # as a person would, before doing the next thing

IN_THE_PAGE = """
window.first = (selector) => document.querySelector(selector);
window.count = (selector) => document.querySelectorAll(selector).length;
window.whenPainted = (isThere) => new Promise((resolve) => {
  const afterPaint = () => setTimeout(() => resolve(performance.now()));
  const watcher = new MutationObserver(() => {
    if (!isThere()) return;
    watcher.disconnect();
    requestAnimationFrame(afterPaint);
  });
  watcher.observe(document, {childList: true, subtree: true});
});
window.timeOf = async (act, isThere) => {
  if (isThere()) throw new Error(`Shown already: ${isThere}`);
  const [shown, start] = [whenPainted(isThere), performance.now()];
  act();
  return (await shown) - start;
};
window.inboxShown = whenPainted(() => count(".row") >= 50);
"""
OPEN_THREAD = """(index) => {
  const row = document.querySelectorAll(".row")[index];
  const subject = row.querySelector(".subject").textContent;
  const isOpen = () => first(".thread h2")?.textContent.trim() === subject && first(".text-body");
  return timeOf(() => row.querySelector("a").click(), isOpen);
}"""


class Step(NamedTuple):
    name: str
    action: str
    is_done: str
    target: int = ACTING_MS
    repeats: int = 1
    """Only the last is timed."""


SCROLL = "first('.list').scrollTop = 1e9"
STEPS = [
    Step("Scrolling to 50 more", SCROLL, "count('.row') > rows"),
    Step("The same, 1,000 threads down", SCROLL, "count('.row') > rows", repeats=19),
    Step(
        "A thread of 5,000 messages",
        "location.hash = `/inbox/${longThread}`",
        "first('.thread h2')?.textContent.includes('long') && count('.message') >= 50",
    ),
    Step(
        "Compose", "first('.compose-button').click()", "first('.compose-panel [contenteditable]')"
    ),
    Step(
        "Search",
        "first('.search input').value = 'harbour tide'; first('.search').requestSubmit()",
        "count('[aria-label=Search] .row') >= 50",
    ),
    Step("The list of chats", "location.hash = '/chats'", "count('.chat-row') >= 50", LOADING_MS),
    Step("A chat of 5,000 messages", "first('.chat-row').click()", "count('.said') >= 50"),
    Step("The calendar", "location.hash = '/meetings'", "count('.occurrence') >= 100", LOADING_MS),
    Step(
        "Its next week",
        "first('[aria-label=Later]').click()",
        "first('.week') && !first('.week [aria-current=date]')",
    ),
    Step("Settings", "location.hash = '/settings'", "first('.settings form')", LOADING_MS),
]


def load_inbox(visitor):
    visitor.page.goto("about:blank")
    visitor.go("/inbox")
    return visitor.page.evaluate("inboxShown")


def use_the_client(visitor, run, long_thread):
    """Yields each time, with its name and target. The threads that it opens are unread."""
    page = visitor.page
    yield "Inbox, with an empty cache", LOADING_MS, load_inbox(visitor)
    page.wait_for_timeout(PAUSE_MS)
    yield "Inbox, on a return visit", LOADING_MS, load_inbox(visitor)
    for index in range(3 * run, 3 * run + 3):
        page.wait_for_timeout(PAUSE_MS)
        yield "Opening a thread", ACTING_MS, page.evaluate(OPEN_THREAD, index % 50)
    for name, action, is_done, target, repeats in STEPS:
        timing = f"timeOf(() => {{ {action} }}, () => {is_done})"
        script = f"(longThread) => {{ const rows = count('.row'); return {timing} }}"
        page.wait_for_timeout(PAUSE_MS)
        yield name, target, [page.evaluate(script, long_thread) for _ in range(repeats)][-1]


def measure(browser, reader, runs):
    times = defaultdict(list)
    for run in range(runs):
        visitor = Visitor(browser, reader)
        visitor.context.add_init_script(IN_THE_PAGE)
        for name, target, milliseconds in use_the_client(visitor, run, reader.long_thread):
            times[name, target, "ms"].append(milliseconds)
        assert visitor.errors == []
        visitor.context.close()
    return times


def weigh():
    client = load_client()
    size = sum(len(asset.compressed) for asset in [client.page, *client.files.values()]) / 1000
    return {(f"All {len(client.files) + 1} files, gzipped", MOST_KB, "KB"): [size]}


def report(rows):
    """Prints the figures, and gives whether every target is met."""
    print(f"{'':30}{'median':>10}{'least':>8}{'most':>8}{'target':>8}")
    for (name, target, unit), values in rows.items():
        median = statistics.median(values)
        figures = f"{median:7.0f} {unit}{min(values):8.0f}{max(values):8.0f}{target:8}"
        print(f"{name:30}{figures}  {'met' if median < target else 'MISSED'}")
    return all(statistics.median(values) < target for (_, target, _), values in rows.items())


@contextmanager
def serving(kept, messages):
    """Serves a copy of the data, since opening a thread marks it read. Gives the reader."""
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "data")) as threadpost:
        facts = prepare(kept or threadpost.data_dir, messages)
        if kept:
            shutil.copytree(kept, threadpost.data_dir)
        port = free_port()
        threadpost.spawn("serve", "--port", port).started()
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}", **facts)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument("--data", type=Path, help="keeps the data set there, for the next run")
    options = parser.parse_args()
    with serving(options.data, options.messages) as reader, sync_playwright() as playwright:
        times = measure(launch(playwright), reader, options.runs)
    return 0 if report(times | weigh()) else 1


if __name__ == "__main__":
    sys.exit(main())
