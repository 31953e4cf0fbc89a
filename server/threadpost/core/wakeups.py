"""Wake-ups: a commit names topics, and whoever waits on one looks at the database again.

A topic is `family:name`. A wake-up carries nothing else, so a spare one is harmless, and when
some may have been lost, everyone is woken.
"""

import asyncio
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

EVERYONE = "*"
_ANNOUNCEMENT = re.compile(r"\S.{0,1999}(?!\S)")  # fits a NOTIFY, and a datagram on any Unix

Listener = Callable[[str], None]


def pack(topics: Collection[str]) -> list[str]:
    """As few announcements as hold them all. A topic is ASCII, and has no space."""
    return _ANNOUNCEMENT.findall(" ".join(topics))


class Wakeups:
    """The listeners of one process. Use it only on the event loop."""

    def __init__(self) -> None:
        self._listeners: dict[str, set[Listener]] = {}

    def deliver(self, topics: Collection[str]) -> None:
        for topic in topics:
            keys = list(self._listeners) if topic == EVERYONE else {topic, topic.partition(":")[0]}
            for key in keys:
                for listener in list(self._listeners.get(key, ())):
                    listener(topic)

    @contextmanager
    def calling(self, listener: Listener, topic_or_family: str) -> Iterator[None]:
        listeners = self._listeners.setdefault(topic_or_family, set())
        listeners.add(listener)
        try:
            yield
        finally:
            listeners.discard(listener)
            if not listeners:
                del self._listeners[topic_or_family]

    @contextmanager
    def event(self, topic: str) -> Iterator[asyncio.Event]:
        """Clear the event, then read, then wait: in that order no commit is missed."""
        woken = asyncio.Event()
        with self.calling(lambda _: woken.set(), topic):
            yield woken
