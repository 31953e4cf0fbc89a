import asyncio
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import select, text

from threadpost.core.clock import DAY
from threadpost.core.database import Database
from threadpost.core.rates import Limit, spend
from threadpost.core.settings import Settings
from threadpost.core.tables import rate_windows
from threadpost.core.wakeups import pack
from threadpost.migrations.upgrade import migrate

COUNTER = """
import sys
from threadpost.core.database import Database
from threadpost.core.rates import Limit, spend
from threadpost.core.settings import Settings

db = Database(Settings(domain="a.test", data_dir=sys.argv[1]))
for _ in range(200):
    with db.transaction() as tx:
        spend(tx, [Limit("shared", 1000, 86_400_000, "")])
        tx.wake("counter:shared")
"""


@pytest.fixture
def db(tmp_path):
    folder = tmp_path / ("too-long-for-the-path-of-a-socket-" * 3)
    folder.mkdir()
    with closing(Database(Settings(domain="a.test", data_dir=folder))) as db:
        migrate(db)
        yield db


def counts(tx):
    return dict(tx.all(select(rate_windows.c.key, rate_windows.c.used)))


def test_every_commit_is_synced(db):
    with db.transaction() as tx:
        assert tx.scalar(text("PRAGMA synchronous")) == 2
        assert tx.scalar(text("PRAGMA journal_mode")) == "wal"


def test_two_processes_write_at_once_and_wake_a_third(db):
    async def watch():
        async with db.running(), asyncio.timeout(120):
            with db.wakeups.event("counter:shared") as woken:
                command = [sys.executable, "-c", COUNTER, db.settings.data_dir]
                writers = [subprocess.Popen(command) for _ in range(2)]
                while await db.read(counts) != {"shared": 400}:
                    await woken.wait()
                    woken.clear()
        return [writer.wait() for writer in writers]

    assert asyncio.run(watch()) == [0, 0]


def test_waiting_actions_share_a_commit_and_a_failure_takes_only_its_own(db):
    groups = []

    def count(tx, keys):
        groups.append(keys)
        spend(tx, [Limit(key, 9, DAY, "") for key in keys])
        if "bad" in keys:
            raise ValueError
        return [key.upper() for key in keys]

    async def write(*keys):
        async with db.running():
            calls = (db.write_together(count, key) for key in keys)
            return await asyncio.gather(*calls, return_exceptions=True)

    first, failure, last = asyncio.run(write("one", "bad", "two"))

    assert (first, type(failure), last) == ("ONE", ValueError, "TWO")
    assert groups == [["one", "bad", "two"], ["one"], ["bad"], ["two"]]
    with db.snapshot() as tx:
        assert counts(tx) == {"one": 1, "two": 1}


def use(tx, key, *, wakes=None, fails=False):
    spend(tx, [Limit(key, 9, DAY, "")])
    if wakes:
        tx.wake(wakes)
    if fails:
        raise ValueError
    return tx


def test_a_rider_joins_the_transaction_that_wakes_its_topic_and_no_other(db):
    async def write():
        async with db.running():
            with db.riding("bus", lambda tx: use(tx, "gone")) as gone:
                await db.write(use, "tram", wakes="tram")
            with db.riding("bus", lambda tx: use(tx, "rider")) as ride:
                bus = await db.write(use, "bus", wakes="bus")
            assert gone.cancelled()
            assert await ride is bus

    asyncio.run(write())

    with db.snapshot() as tx:
        assert counts(tx) == {"tram": 1, "bus": 1, "rider": 1}


def test_a_rider_that_fails_does_not_fail_what_it_joined(db):
    async def write():
        async with db.running():
            with db.riding("bus", lambda tx: use(tx, "rider", fails=True)) as ride:
                await db.write(use, "bus", wakes="bus")
            with pytest.raises(ValueError):
                await ride

    asyncio.run(write())

    with db.snapshot() as tx:
        assert counts(tx) == {"bus": 1}


def test_many_topics_are_announced_by_name_in_several_parts():
    topics = {f"account:{number:019}" for number in range(300)}

    parts = pack(topics)

    assert sorted(" ".join(parts).split()) == sorted(topics)
    assert len(parts) > 1
    assert max(map(len, parts)) <= 2000
