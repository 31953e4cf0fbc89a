"""Whether anything grows under steady load: memory, open files, threads, stored files or tables.

    python -m bench.soak [--minutes 60] [--rounds 720]

Two real `threadpost serve` processes on SQLite federate over TLS on loopback. In each round their
people do a little of everything and delete their oldest conversations, and then the clock jumps
two and a half days. 720 rounds are five years, and the longest that a row is kept is one.
It fails if the median of anything in the last fifth of the run is above its peak in the middle
fifth, or if a Domain logs an error. Linux only.
"""

import argparse
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, deque
from contextlib import ExitStack
from pathlib import Path

import trustme
from sqlalchemy import func, select

from tests.support import chats
from tests.support.domain import PASSWORD, Domain
from tests.support.installation import Installation
from tests.support.machine import eventually
from tests.support.network import Network
from threadpost.core.all_tables import all_tables
from threadpost.outbox.tables import jobs

DAYS_A_ROUND = 2.5
ROUNDS_KEPT = 8
# An erased conversation leaves these rows, by which a peer's repeat is known for one.
# Contacts stay until their owner removes them.
KEPT_FOR_GOOD = {"threads", "messages", "deliveries", "contacts"}
MEMORY = "memory, KiB"
MEMORY_NOISE = 1024  # one arena of Python's allocator


class Site:
    """A Domain in a process of its own, and two people."""

    def __init__(self, network, name, stack):
        self.domain = Domain(network, name, {})
        stack.callback(self.domain.close)
        self.people = [self.domain.person(local_part) for local_part in ("kim", "lee")]
        self._installation = stack.enter_context(Installation.of(self.domain))

    def start(self):
        tls = ["--tls-cert", self.domain.pem, "--tls-key", self.domain.pem]
        self.process = self._installation.spawn("serve", "--port", self.domain.port, *tls)
        self.process.started()

    def is_idle(self):
        with self.domain.db.snapshot() as tx:
            due = select(jobs.c.id).where(jobs.c.finished_at.is_(None), jobs.c.due_at <= tx.now)
            return not tx.all(due.where(jobs.c.peer.in_(["a.test", "b.test"])))

    def sample(self):
        process = Path(f"/proc/{self.process.pid}")
        status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
        stored = sum(len(names) for _, _, names in os.walk(self.domain.data_dir))
        with self.domain.db.snapshot() as tx:
            rows = {
                f"rows of {name}": tx.execute(select(func.count()).select_from(table)).scalar()
                for name, table in all_tables().tables.items()
                if name not in KEPT_FOR_GOOD
            }
        return {
            MEMORY: sum(int(status[part].split()[0]) for part in ("RssAnon", "VmSwap")),
            "open files": len(list((process / "fd").iterdir())),
            "threads": int(status["Threads"]),
            "stored files": stored,
            **rows,
        }


class Routine:
    """What the people do. They take turns to lead a round."""

    def __init__(self, a, b):
        self._people = deque([a.people[0], b.people[0], a.people[1], b.people[1]])
        self._sites, self._chance = (a, b), random.Random(1)
        self._groups = deque()

    def play(self, number):
        self._people.rotate()
        author, reader, *_ = self._people
        self._sign_in_again(author, signing_out=number % 3 == 0)
        self._correspond(author, reader, f"topic{number}")
        self._chat(author, reader)
        # One address that its Domain refuses, and a Domain, never seen before, that is down.
        author.write(f"nobody@{reader.domain.name}", f"kim@down-{number}.test")
        author.upload("abandoned.bin", self._chance.randbytes(1000))
        self._settle()
        self._delete_oldest(author)
        self._settle()

    def _settle(self):
        """A request that is in flight when the clock jumps would be refused as stale."""
        eventually(lambda: all(site.is_idle() for site in self._sites * 2))

    def _sign_in_again(self, person, signing_out):
        if signing_out:
            person.call("DELETE", "/sessions/current")
        credentials = {"address": person.address, "password": PASSWORD}
        token = person.call("POST", "/sessions", credentials)["token"]
        person.http.headers["Authorization"] = f"Bearer {token}"

    def _correspond(self, author, reader, topic):
        content = self._chance.randbytes(50_000)
        new = {
            "to": [reader.address],
            "subject": topic,
            "body": "The harbour permit is due on Friday. " * 30,
            "body_html": "<p>The harbour permit is due on <b>Friday</b>.</p>",
            "attachments": [author.upload("plan.bin", content)["id"]],
        }
        with reader.events() as events:
            sent = author.call("POST", "/threads", new, headers={"Idempotency-Key": topic})
            thread = sent["thread_id"]
            next(one for one in events if one.get("thread_id") == thread)
        [file] = reader.messages(thread)[0]["attachments"]
        path = f"/attachments/{file['id']}"
        reader.call("POST", "/tickets", {"path": path})
        assert reader.http.get(path).content == content
        reader.patch(thread, unread=False, starred=True, labels=["Permits"])
        draft = reader.call("POST", "/drafts", {"thread_id": thread, "body": "Noted."})
        reader.call("POST", f"/drafts/{draft['id']}/send")
        eventually(lambda: [one["id"] for one in reader.items("/threads", q=topic)] == [thread])

    def _chat(self, author, reader):
        group = chats.start(author, reader, name="Lunch")
        chats.say(author, group)
        self._settle()
        chats.read(reader, group)
        chats.say(reader, group)
        self._groups.append((group, author, reader))

    def _delete_oldest(self, person):
        threads = {one["id"]: one for name in ("inbox", "sent") for one in person.threads(name)}
        newest_first = sorted(threads, key=lambda one: threads[one]["last_message_at"])[::-1]
        for thread in newest_first[ROUNDS_KEPT:]:
            person.call("DELETE", f"/threads/{thread}")
        if len(self._groups) > ROUNDS_KEPT:
            group, *members = self._groups.popleft()
            for member in members:
                member.call("DELETE", f"/chats/{group}/members/{member.address}")
                member.call("DELETE", f"/chats/{group}", params={"erase": True})


def soak(network, sites, rounds, seconds):
    """A sample of each Domain for each round."""
    routine, began = Routine(*sites), time.monotonic()
    samples = {site.domain.name: [] for site in sites}
    for number in range(1, rounds + 1):
        routine.play(number)
        network.pass_time(days=DAYS_A_ROUND)
        time.sleep(max(0, began + seconds * number / rounds - time.monotonic()))
        for site in sites:
            samples[site.domain.name].append(sample := site.sample())
            if number % 30 == 0:
                held = {name: count for name, count in sample.items() if count}
                print(f"Round {number}, {site.domain.name}: {held}", file=sys.stderr)
    return samples


def report_growth(domain, samples):
    """Prints a line for each measure that is in use, and gives those that grew."""
    fifth, grown = len(samples) // 5, []
    print(f"\n{domain:<28}{'middle, peak':>14}{'last, median':>14}")
    for name in samples[0]:
        middle = max(sample[name] for sample in samples[2 * fifth : 3 * fifth])
        last = statistics.median(sample[name] for sample in samples[-fifth:])
        grew = last > middle + (MEMORY_NOISE if name == MEMORY else 0)
        if middle or last:
            print(f"{name:<28}{middle:>14g}{last:>14g}{'  grew' * grew}")
        if grew:
            grown.append(f"{domain}: {name} grew")
    return grown


def logged_errors(site):
    errors = Counter(line["event"] for line in site.process.lines() if line["level"] == "error")
    return [f"{site.domain.name} logged {event} {count} times" for event, count in errors.items()]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rounds", type=int, default=720, help="under 400, year-old rows grow")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        network = stack.enter_context(Network(folder, trustme.CA()))
        sites = [Site(network, name, stack) for name in ("a.test", "b.test")]
        for site in sites:
            site.start()
        samples = soak(network, sites, arguments.rounds, arguments.minutes * 60)
        faults = [fault for one in samples.items() for fault in report_growth(*one)]
        faults += [fault for site in sites for fault in logged_errors(site)]
    if faults:
        sys.exit("\n".join(faults))
    print("\nNothing grew.")


if __name__ == "__main__":
    main()
