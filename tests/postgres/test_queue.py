"""Workers that share one queue, each with connections of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select

from threadpost.core.clock import DAY
from threadpost.core.database import Database
from threadpost.outbox import leases
from threadpost.outbox.intervene import retry_now
from threadpost.outbox.jobs import Job, enqueue
from threadpost.outbox.outcomes import DONE, Outcome, Report, Verdict
from threadpost.outbox.pauses import Pause, set_pause
from threadpost.outbox.tables import attempts, jobs
from threadpost_worker.job_kind import JobKind
from threadpost_worker.turns import Turn, take_turn

LANE = "errands"
KINDS = {"errand": JobKind(DAY)}


@pytest.fixture
def db(network):
    return network.add("a.test", worker=False).db


def add_jobs(db, count, **fields):
    added = [Job("errand", LANE, {}, **fields) for _ in range(count)]
    with db.transaction() as tx:
        enqueue(tx, added)
    return [job.id for job in added]


def turn(db, last=None, outcome=None):
    reports = [Report(job, outcome) for job in last.jobs] if last else []
    with db.transaction() as tx:
        return take_turn(tx, KINDS, LANE, last or Turn(), reports)


def at_once(db, workers, work):
    barrier = threading.Barrier(workers, timeout=60)

    def run(_):
        with closing(Database(db.settings)) as own:
            barrier.wait()
            return work(own, barrier)

    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(run, range(workers)))


def test_six_workers_split_the_queue_and_skip_held_rows(db):
    added = add_jobs(db, 60)

    def take_ten(own, barrier):
        with own.transaction() as tx:
            taken = leases.due_jobs(tx, LANE, 10)
            barrier.wait()  # passes only if nobody is waiting for another's rows
        return [job.id for job in taken]

    shares = at_once(db, 6, take_ten)
    assert [len(share) for share in shares] == [10] * 6
    assert sorted(job for share in shares for job in share) == added


def test_one_of_two_takes_over_a_lapsed_lease_and_the_old_holder_changes_nothing(db):
    add_jobs(db, 1)
    old = turn(db)
    assert turn(db).jobs == []
    with db.transaction() as tx:
        tx.execute(jobs.update().values(leased_until=1))

    [new] = [one for one in at_once(db, 2, lambda own, _: turn(own)) if one.jobs]
    turn(db, old, Outcome(Verdict.FAILED, "too_late"))
    with db.transaction() as tx:
        leases.release(tx, LANE, [job.id for job in old.jobs], old.lease)
        job = tx.first(select(jobs))
    assert (job.lease, job.finished_at, job.error) == (new.lease, None, None)

    turn(db, new, DONE)
    with db.snapshot() as tx:
        assert tx.first(select(jobs)).finished_at is not None
        assert [row.error for row in tx.all(select(attempts).order_by("id"))] == ["too_late", None]


def test_one_of_several_simultaneous_retries_wins(db):
    now = db.clock.now()
    added = add_jobs(db, 1, due_at=now + DAY, failing_since=now, failures=3)

    def retry_and_take(own, _):
        with own.transaction() as tx:
            retry_now(tx)
        return [job.id for job in turn(own).jobs]

    assert sorted(at_once(db, 5, retry_and_take)) == [[], [], [], [], added]


def test_only_one_worker_probes_a_paused_lane(db):
    add_jobs(db, 10)
    with db.transaction() as tx:
        set_pause(tx, LANE, Pause(tx.now - 1, 1, False))

    assert sorted(at_once(db, 4, lambda own, _: len(turn(own).jobs))) == [0, 0, 0, 1]
