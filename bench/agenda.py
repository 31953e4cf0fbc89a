"""How long a month's agenda takes through the API, for someone with 5,000 meetings.

    python -m bench.agenda [--meetings 5000] [--runs 30]

A real `threadpost serve` on SQLite, over loopback. A time covers every page of the month, from the
first request to the last answer parsed. The meetings are spread over two years. One in fifty is an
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

TARGET_MS = 50
RUN = itertools.count()
FIRST_DAY = datetime(2040, 1, 1)
MONTHS = {
    "The middle month": ("2041-01-01", "2041-02-01"),
    "The last month": ("2041-12-01", "2042-01-01"),
    "900 years on": ("2941-12-01", "2942-01-01"),
}


def fill_calendar(db, meetings):
    """Gives the token of someone who has been called to that many meetings."""
    chance = random.Random(1)
    with db.transaction() as tx:
        people = [NewAccount(address=f"p{n}@bench.test", name=f"Person {n}") for n in range(4)]
        reader, *others = (create_account(tx, person, None) for person in people)
        for number in range(meetings):
            start = FIRST_DAY + timedelta(days=chance.randrange(731), hours=chance.randint(8, 17))
            new = NewMeeting(
                title=f"Meeting {number}",
                start=str(start),
                end=str(start + timedelta(hours=1)),
                time_zone="Europe/Berlin",
                attendees=[person.address for person in people],
                description="Agenda: " + "harbour permit, " * 40,
                repeat=None if number % 50 else {"frequency": "weekly"},
            )
            meeting = create_meeting(tx, chance.choice(others), new)
            if number % 2:
                answer_meeting(tx, reader, meeting.id, NewAnswer(answer="yes"))
        return start_session(tx, reader.id).token


def fetch_month(client, since, to):
    """The milliseconds that it took, and how many occurrences it held."""
    since += f"T00:00:00.{next(RUN) % 1000:03}Z"  # a new range, so that no run helps the next
    query, count, began = {"from": since, "to": to, "limit": 200}, 0, time.perf_counter()
    while True:
        page = client.get("/meetings", params=query).raise_for_status().json()
        count += len(page["items"])
        if page["next_cursor"] is None:
            return (time.perf_counter() - began) * 1000, count
        query["cursor"] = page["next_cursor"]


def report(client, runs):
    """Prints the figures, and gives whether the target is met by every month."""
    print(f"{'':24}{'occurrences':>12}{'median':>11}{'least':>8}{'most':>8}{'target':>8}")
    medians = []
    for name, month in MONTHS.items():
        times, counts = zip(*(fetch_month(client, *month) for _ in range(runs)), strict=True)
        medians.append(median := statistics.median(times))
        figures = f"{counts[0]:12}{median:8.1f} ms{min(times):8.1f}{max(times):8.1f}{TARGET_MS:8}"
        print(f"{name:24}{figures}  {'met' if median < TARGET_MS else 'MISSED'}")
    return max(medians) < TARGET_MS


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--meetings", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder, "data")) as threadpost:
        threadpost.run("init", "bench.test")
        unlimited = {"domain": "bench.test", "send_rate_per_day": 0}
        with closing(Database(read_settings(threadpost.data_dir, unlimited))) as db:
            headers = {"Authorization": f"Bearer {fill_calendar(db, options.meetings)}"}
        port = free_port()
        threadpost.spawn("serve", "--port", port).started()
        url = f"http://127.0.0.1:{port}/api/v1"
        with httpx.Client(base_url=url, headers=headers, trust_env=False) as client:
            return 0 if report(client, options.runs) else 1


if __name__ == "__main__":
    sys.exit(main())
