"""Group commit: the writer runs every waiting action in one transaction, then answers them all.

One sync to disk thus serves many requests, and a lone request never waits for company. When
anything in a group fails, the group is rolled back and each action runs again alone. So an action
must have no effect outside the database, and must not change its arguments.

The writer is a thread, so that waiting for a lock or the disk freezes no request. But SQLite lets
go of Python's lock at every row, and two busy threads would spend more time passing that lock than
working. So the event loop stands aside while a group's actions run, for a few milliseconds at most.
"""

import asyncio
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from sqlalchemy.exc import DBAPIError, IntegrityError

from threadpost.core.transaction import Transaction

ListAction = Callable[[Transaction, list[Any]], Sequence[Any]]

_LARGEST_GROUP = 256
_STEPS_OF_A_REQUEST = 2  # turns of the event loop, from its socket to its action
_STAND_ASIDE_SECONDS = 0.01
_MOST_TRIES = 4
_MOST_RIDERS = 4  # they delay the answers of the group that they join
_DEADLOCK = "40P01"


@dataclass(slots=True)
class _Work:
    action: ListAction
    item: Any
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None

    def give_answer(self) -> None:
        answer, error = self.answer, self.error
        # The error's traceback leads back here. In a cycle, the item would wait for the collector.
        del self.answer, self.error
        if answer.cancelled():
            return
        if error is None:
            answer.set_result(self.result)
        else:
            answer.set_exception(error)


@dataclass(slots=True)
class _Group:
    work: list[_Work]
    topics: set[str] = field(default_factory=set)
    has_run: queue.SimpleQueue[None] = field(default_factory=queue.SimpleQueue)


class Writer:
    """With one thread, everything that waits is one group. With more, each action is its own,
    since an action takes its locks in one order, and two in a transaction would not."""

    def __init__(
        self,
        begin: Callable[[], AbstractContextManager[Transaction]],
        on_commit: Callable[[set[str]], None],
        threads: int,
    ) -> None:
        self._begin = begin
        self._on_commit = on_commit
        self._loop = asyncio.get_running_loop()
        self._waiting: list[_Work] = []
        self._riders: dict[str, _Work] = {}
        self._is_gathering = False
        self._groups: queue.SimpleQueue[_Group | None] = queue.SimpleQueue()
        self._threads = self._idle_threads = threads
        self._under_way: set[ListAction] = set()
        for _ in range(threads):
            threading.Thread(target=self._work, name="writer", daemon=True).start()

    def submit(self, action: ListAction, item: Any) -> asyncio.Future[Any]:
        answer = self._loop.create_future()
        self._waiting.append(_Work(action, item, answer))
        self._start_gathering()
        return answer

    @contextmanager
    def riding(self, topic: str, action: ListAction, item: Any) -> Iterator[asyncio.Future[Any]]:
        """Whoever pops the rider decides its fate: the writer's thread runs it, we cancel it."""
        rider = self._riders[topic] = _Work(action, item, self._loop.create_future())
        try:
            yield rider.answer
        finally:
            if self._riders.pop(topic, None):
                rider.answer.cancel()

    async def stop(self) -> None:
        """Finish what is queued, then end the threads."""
        while self._waiting or self._idle_threads < self._threads:
            await asyncio.sleep(0.005)
        for _ in range(self._threads):
            self._groups.put(None)

    def _start_gathering(self) -> None:
        if self._waiting and self._idle_threads and not self._is_gathering:
            self._is_gathering = True
            self._loop.call_soon(self._gather, len(self._waiting), _STEPS_OF_A_REQUEST)

    def _gather(self, seen: int, steps: int) -> None:
        """Requests that have reached the machine already may join. Nothing else is waited for."""
        steps = _STEPS_OF_A_REQUEST if len(self._waiting) > seen else steps - 1
        if steps and len(self._waiting) < _LARGEST_GROUP:
            self._loop.call_soon(self._gather, len(self._waiting), steps)
            return
        self._is_gathering = False
        while self._idle_threads and (work := self._take_group()):
            group = _Group(work)
            self._idle_threads -= 1
            self._groups.put(group)
            if self._threads == 1:
                self._stand_aside(group)

    def _take_group(self) -> list[_Work]:
        ready = [work for work in self._waiting if work.action not in self._under_way]
        if self._threads > 1:
            ready = [work for work in ready if work.action is ready[0].action]
        group = ready[:_LARGEST_GROUP]
        taken = set(map(id, group))
        self._waiting = [work for work in self._waiting if id(work) not in taken]
        self._under_way.update(work.action for work in group)
        return group

    @staticmethod
    def _stand_aside(group: _Group) -> None:
        try:
            group.has_run.get(timeout=_STAND_ASIDE_SECONDS)
        except queue.Empty:
            return

    def _work(self) -> None:
        while group := self._groups.get():
            self._commit(group, group.work)
            group.has_run.put(None)
            self._loop.call_soon_threadsafe(self._answer, group)

    def _commit(self, group: _Group, some: list[_Work], tries_left: int = _MOST_TRIES) -> None:
        committing = False
        try:
            with self._begin() as tx:
                _run_actions(tx, some)
                if self._threads == 1 and some is group.work:
                    self._take_riders(tx, group)
                committing = True
                group.has_run.put(None)
            group.topics |= tx.topics
        except Exception as error:
            # A commit that failed may yet have happened, so it is never repeated.
            if not committing and len(some) > 1:
                for work in some:
                    self._commit(group, [work])
            elif not committing and tries_left > 1 and _may_pass(error):
                self._commit(group, some, tries_left - 1)
            else:
                for work in some:
                    work.error = error

    def _take_riders(self, tx: Transaction, group: _Group) -> None:
        waiting = (self._riders.pop(topic, None) for topic in tx.topics)
        riders = list(islice(filter(None, waiting), _MOST_RIDERS))
        group.work += riders
        _run_actions(tx, riders)

    def _answer(self, group: _Group) -> None:
        self._on_commit(group.topics)
        for work in group.work:
            self._under_way.discard(work.action)
            work.give_answer()
        self._idle_threads += 1
        self._start_gathering()


def _run_actions(tx: Transaction, some: list[_Work]) -> None:
    by_action: dict[ListAction, list[_Work]] = {}
    for work in some:
        by_action.setdefault(work.action, []).append(work)
    for action, calls in by_action.items():
        for work, result in zip(calls, action(tx, [work.item for work in calls]), strict=True):
            work.result = result


def _may_pass(error: Exception) -> bool:
    """A race with another writer, or a connection that died while it lay in the pool."""
    return isinstance(error, DBAPIError) and (
        isinstance(error, IntegrityError)
        or error.connection_invalidated
        or getattr(error.orig, "sqlstate", None) == _DEADLOCK
    )
