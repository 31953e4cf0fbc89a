"""How long a month's agenda takes through the API, for someone with 5,000 meetings.

    python -m bench.agenda [--meetings 5000] [--runs 100]

A real `threadpost serve` on SQLite, over loopback. A time runs from the request to its answer
parsed, and a page holds 200 occurrences. The meetings are spread over two years. One in fifty is an
endless weekly series, and half of the rest have been answered.
"""

import argparse
import itertools
import random
import statistics
import sys
import tempfile
import time
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import httpx

from tests.support.installation import Installation
from tests.support.machine import free_port
from threadpost.accounts.create import create_account
from threadpost.accounts.schemas import NewAccount
from threadpost.accounts.sessions import start_session
from threadpost.core.database import Database
from threadpost.core.settings import read_settings
from threadpost.meetings.attend import answer_meeting
from threadpost.meetings.organize import create_meeting
from threadpost.meetings.schemas import NewAnswer, NewMeeting

REQUEST_MS, MONTH_MS = 25, 50
RUN = itertools.count()
FIRST_DAY = datetime(2040, 1, 1)
MONTHS = {
    "The middle month": ("2041-01-01", "2041-02-01"),
    "The last month": ("2041-12-01", "2042-01-01"),
    "900 years on": ("2941-12-01", "2942-01-01"),
}


def found_calendar(db, meetings):
    """Gives the token of someone who has been called to that many meetings."""
    with db.transaction() as tx:
        people = [NewAccount(address=f"p{n}@bench.test", name=f"Person {n}") for n in range(4)]
        reader, *others = (create_account(tx, person, None) for person in people)
        fill_calendar(tx, reader, others, meetings, FIRST_DAY)
        return start_session(tx, reader.id).token


def fill_calendar(tx, reader, others, meetings, first_day):
    chance = random.Random(1)
    for number in range(meetings):
        start = first_day + timedelta(days=chance.randrange(731), hours=chance.randint(8, 17))
        new = NewMeeting(
            title=f"Meeting {number}",
            start=str(start),
            end=str(start + timedelta(hours=1)),
            time_zone="Europe/Berlin",
            attendees=[person.address for person in (reader, *others)],
            description="Agenda: " + "harbour permit, " * 40,
            repeat=None if number % 50 else {"frequency": "weekly"},
        )
        meeting = create_meeting(tx, chance.choice(others), new)
        if number % 2:
            answer_meeting(tx, reader, meeting.id, NewAnswer(answer="yes"))


def fetch_month(client, since, to):
    """The milliseconds that each of its pages took."""
    since += f"T00:00:00.{next(RUN) % 1000:03}Z"  # a new range, so that no run helps the next
    query = {"from": since, "to": to, "limit": 200}
    while True:
        milliseconds, page = fetch(client, "/meetings", query)
        yield milliseconds
        if page["next_cursor"] is None:
            return
        query["cursor"] = page["next_cursor"]


def fetch(client, route, query=None):
    began = time.perf_counter()
    answer = client.get(route, params=query).raise_for_status().json()
    return (time.perf_counter() - began) * 1000, answer


def measure(client, runs):
    """Yields a name, its times and their target."""
    for name, month in MONTHS.items():
        months = [list(fetch_month(client, *month)) for _ in range(runs)]
        yield f"{name}, a page", list(itertools.chain(*months)), REQUEST_MS
        yield f"{name}, all {len(months[0])}", list(map(sum, months)), MONTH_MS
    for route in ("/meetings/invitations", "/meetings/counts"):
        yield route, [fetch(client, route)[0] for _ in range(runs)], REQUEST_MS


def report(rows):
    """Prints the figures, and gives whether every 99th percentile is within its target."""
    print(f"{'ms':28}{'median':>8}{'p99':>8}{'target':>8}")
    are_met = []
    for name, times, target in rows:
        p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
        are_met.append(p99 < target)
        figures = f"{statistics.median(times):8.1f}{p99:8.1f}{target:8}"
        print(f"{name:28}{figures}  {'met' if are_met[-1] else 'MISSED'}")
    return all(are_met)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--meetings", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "data")) as threadpost:
        threadpost.run("init", "bench.test")
        unlimited = {"domain": "bench.test", "send_rate_per_day": 0}
        with closing(Database(read_settings(threadpost.data_dir, unlimited))) as db:
            headers = {"Authorization": f"Bearer {found_calendar(db, options.meetings)}"}
        port = free_port()
        threadpost.spawn("serve", "--port", port).started()
        url = f"http://127.0.0.1:{port}/api/v1"
        with httpx.Client(base_url=url, headers=headers, trust_env=False) as client:
            return 0 if report(measure(client, options.runs)) else 1


if __name__ == "__main__":
    sys.exit(main())
