"""How soon the web client shows a large mailbox, and how much it weighs.

    python -m bench.browser [--messages 100000] [--runs 15]

A real `threadpost serve` and real Chromium share this machine, over loopback. Times are taken in
the page, and end at the frame after the one that first holds the content.
"""

import argparse
import random
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import httpx
from playwright.sync_api import sync_playwright

from tests.browser.visitor import Visitor, launch
from tests.support.installation import Installation
from tests.support.machine import free_port
from threadpost.accounts.create import create_account
from threadpost.accounts.schemas import NewAccount
from threadpost.accounts.sessions import start_session
from threadpost.core.database import Database
from threadpost.core.settings import read_settings
from threadpost.threads.send import Send, send_all
from threadpost.threads.write import Content
from threadpost.web.assets import load_client

MESSAGES_IN_A_THREAD, THREADS_IN_A_COMMIT = 5, 500
WORDS = ["harbour", "permit", "berth", "tide", "survey", "invoice", "agenda", "budget", "crew"]

WHEN_PAINTED = """
window.whenPainted = (isThere) => new Promise((resolve) => {
  const afterPaint = () => setTimeout(() => resolve(performance.now()));
  const watcher = new MutationObserver(() => {
    if (!isThere()) return;
    watcher.disconnect();
    requestAnimationFrame(afterPaint);
  });
  watcher.observe(document, {childList: true, subtree: true});
});
window.inboxShown = whenPainted(() => document.querySelectorAll(".row").length >= 50);
"""
OPEN_THREAD = """async (index) => {
  const row = document.querySelectorAll(".row")[index];
  const subject = row.querySelector(".subject").textContent;
  const isOpen = () => document.querySelector(".thread h2")?.textContent.trim() === subject;
  const shown = whenPainted(() => isOpen() && document.querySelector(".text-body"));
  const start = performance.now();
  row.querySelector("a").click();
  return (await shown) - start;
}"""


def fill_mailbox(db, messages):
    """Gives the token of someone who has been sent that many messages."""
    with db.transaction() as tx:
        people = [NewAccount(address=f"p{n}@bench.test", name=f"Person {n}") for n in range(21)]
        reader, *writers = (create_account(tx, person, None) for person in people)
        token = start_session(tx, reader.id).token
    chance, threads = random.Random(1), messages // MESSAGES_IN_A_THREAD

    def send(number, **where):
        body = " ".join(chance.choices(WORDS, k=120))
        return Send(writers[number % len(writers)], Content(body), **where)

    for first in range(0, threads, THREADS_IN_A_COMMIT):
        numbers = range(first, min(threads, first + THREADS_IN_A_COMMIT))
        with db.transaction() as tx:
            sent = send_all(
                tx, [send(n, to=[reader.address], subject=f"Item {n}") for n in numbers]
            )
        with db.transaction() as tx:
            started = list(zip(numbers, sent, strict=True)) * (MESSAGES_IN_A_THREAD - 1)
            send_all(tx, [send(n, thread_id=message.thread_id) for n, message in started])
    return token


def load_inbox(visitor):
    visitor.page.goto("about:blank")
    visitor.go("/inbox")
    return visitor.page.evaluate("inboxShown")


def measure(browser, person, runs):
    """Each run is a new browser profile: a first visit, a return, and three unread threads."""
    first, again, opening = [], [], []
    for run in range(runs):
        visitor = Visitor(browser, person)
        visitor.context.add_init_script(WHEN_PAINTED)
        first.append(load_inbox(visitor))
        visitor.page.wait_for_timeout(500)  # as a person would, before doing the next thing
        again.append(load_inbox(visitor))
        for index in range(3 * run, 3 * run + 3):
            visitor.page.wait_for_timeout(500)
            opening.append(visitor.page.evaluate(OPEN_THREAD, index % 50))
        assert visitor.errors == []
        visitor.context.close()
    return first, again, opening


def report(first, again, opening):
    """Prints the figures, and gives whether every target is met."""
    client = load_client()
    size = sum(len(asset.compressed) for asset in [client.page, *client.files.values()]) / 1000
    rows = [
        ("Inbox, with an empty cache", first, 300, "ms"),
        ("Inbox, on a return visit", again, 300, "ms"),
        ("Opening a thread", opening, 100, "ms"),
        (f"All {len(client.files) + 1} files, gzipped", [size], 150, "KB"),
    ]
    print(f"{'':30}{'median':>10}{'least':>8}{'most':>8}{'target':>8}")
    for name, values, target, unit in rows:
        median = statistics.median(values)
        figures = f"{median:7.0f} {unit}{min(values):8.0f}{max(values):8.0f}{target:8}"
        print(f"{name:30}{figures}  {'met' if median < target else 'MISSED'}")
    return all(statistics.median(values) < target for _, values, target, _ in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "data")) as threadpost:
        threadpost.run("init", "bench.test")
        unlimited = {"domain": "bench.test", "send_rate_per_day": 0}
        with closing(Database(read_settings(threadpost.data_dir, unlimited))) as db:
            token = fill_mailbox(db, options.messages)
        port = free_port()
        threadpost.spawn("serve", "--port", port).started()
        person = SimpleNamespace(url=f"http://127.0.0.1:{port}", token=token)
        wait_until_indexed(person)
        with sync_playwright() as playwright:
            times = measure(launch(playwright), person, options.runs)
    return 0 if report(*times) else 1


def wait_until_indexed(person):
    """A search first brings the index up to date, after which the server is idle."""
    headers = {"Authorization": f"Bearer {person.token}"}
    url = f"{person.url}/api/v1/threads?q=harbour"
    httpx.get(url, headers=headers, timeout=900, trust_env=False).raise_for_status()


if __name__ == "__main__":
    sys.exit(main())
