"""Group commit: the writer runs every waiting action in one transaction, then answers them all.

One sync to disk thus serves many requests, and a lone request never waits for company. When
anything in a group fails, the group is rolled back and each action runs again alone. So an action
must have no effect outside the database, and must not change its arguments.

The writer is a thread, so that waiting for a lock or the disk freezes no request.
"""

import asyncio
import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy.exc import DBAPIError, IntegrityError

from threadpost.core.transaction import Transaction

ListAction = Callable[[Transaction, list[Any]], Sequence[Any]]

_LARGEST_GROUP = 256
_MOST_TRIES = 4
_DEADLOCK = "40P01"


@dataclass(slots=True)
class _Work:
    action: ListAction
    item: Any
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Writer:
    def __init__(
        self,
        begin: Callable[[], AbstractContextManager[Transaction]],
        on_commit: Callable[[set[str]], None],
        threads: int,
    ) -> None:
        self._begin = begin
        self._on_commit = on_commit
        self._loop = asyncio.get_running_loop()
        self._queue: queue.SimpleQueue[_Work | None] = queue.SimpleQueue()
        self._threads = [
            threading.Thread(target=self._run, name="writer", daemon=True) for _ in range(threads)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, action: ListAction, item: Any) -> asyncio.Future[Any]:
        answer = self._loop.create_future()
        self._queue.put(_Work(action, item, answer))
        return answer

    def stop(self) -> None:
        """Finish what is queued, then end the threads."""
        self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _run(self) -> None:
        while group := self._next_group():
            by_action: dict[ListAction, list[_Work]] = {}
            for work in group:
                by_action.setdefault(work.action, []).append(work)
            if len(self._threads) == 1:
                self._commit(list(by_action.values()))
                continue
            # Each action takes its locks in one order, but two in a transaction would not.
            for part in by_action.values():
                self._commit([part])

    def _next_group(self) -> list[_Work]:
        group: list[_Work] = []
        with suppress(queue.Empty):
            while len(group) < _LARGEST_GROUP:
                work = self._queue.get(block=not group)
                if work is None:
                    self._queue.put(None)  # for the other threads, and our own next turn
                    break
                group.append(work)
        return group

    def _commit(self, parts: list[list[_Work]], tries_left: int = _MOST_TRIES) -> None:
        group = [work for part in parts for work in part]
        committing = False
        try:
            with self._begin() as tx:
                for part in parts:
                    results = part[0].action(tx, [work.item for work in part])
                    for work, result in zip(part, results, strict=True):
                        work.result = result
                committing = True
        except Exception as error:
            # A commit that failed may yet have happened, so it is never repeated.
            if not committing and len(group) > 1:
                for work in group:
                    self._commit([[work]])
            elif not committing and tries_left > 1 and _may_pass(error):
                self._commit(parts, tries_left - 1)
            else:
                for work in group:
                    work.error = error
                self._loop.call_soon_threadsafe(self._answer, group, set())
        else:
            self._loop.call_soon_threadsafe(self._answer, group, tx.topics)

    def _answer(self, group: list[_Work], topics: set[str]) -> None:
        self._on_commit(topics)
        for work in group:
            if work.answer.cancelled():
                continue
            if work.error is None:
                work.answer.set_result(work.result)
            else:
                work.answer.set_exception(work.error)


def _may_pass(error: Exception) -> bool:
    """A race with another writer, or a connection that died while it lay in the pool."""
    return isinstance(error, DBAPIError) and (
        isinstance(error, IntegrityError)
        or error.connection_invalidated
        or getattr(error.orig, "sqlstate", None) == _DEADLOCK
    )
