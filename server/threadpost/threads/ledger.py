"""Every change to a conversation goes through a Ledger.

It locks and loads threads, lets actions change them in memory, and then writes the differences with
one statement for each table, however many threads there were. That is what makes a group of
sends, or a batch of envelopes, cost little more than one.

It is also where the locks are ordered: threads first, by id, then accounts. Without the first, an
invitation and a reply could miss each other, and the newcomer would never get the reply.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any

from sqlalchemy import bindparam, select

from threadpost.accounts.people import Person, find_people
from threadpost.changes.record import News, record
from threadpost.core.addresses import domain_of
from threadpost.core.ids import new_row_id
from threadpost.core.lookup import Lookup
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.threads.blocks import find_blockers
from threadpost.threads.conversation import Conversation
from threadpost.threads.counts import adjust_counts
from threadpost.threads.deliveries import Dispatch
from threadpost.threads.tables import messages, threads, unindexed, views
from threadpost.threads.unheld import INVITATION_GRACE, mark_unheld
from threadpost.threads.views import View, find_views

SEARCH_TOPIC = "search"

_LOCK = select(threads).order_by(threads.c.id).with_for_update()
_BY_FEDERATION_ID = Prepared(_LOCK.where(among(threads.c.federation_id, "ids")))
_BY_ROW_ID = Prepared(_LOCK.where(among(threads.c.id, "ids")))
_this_view = (views.c.thread_id == bindparam("thread")) & (views.c.account_id == bindparam("owner"))
_DELETE_VIEW = views.delete().where(_this_view)

_ByKey = dict[tuple[int, int], View]


class Ledger:
    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.conversations: dict[str, Conversation] = {}
        """By federation id."""
        self._stored_views: _ByKey = {}
        # No bound method: in a cycle, every body would stay in memory until the collector ran.
        self.views: Lookup[int, dict[int, View]] = Lookup(
            partial(_load_views, tx, self._stored_views), dict
        )
        """By thread, then by account. Change, add or remove them in place."""
        self.people: Lookup[str, Person | None] = Lookup(partial(find_people, tx), lambda: None)
        self.blockers: Lookup[str, set[int]] = Lookup(partial(find_blockers, tx), set)
        self.dispatch = Dispatch(tx)
        self.new_messages: list[dict[str, Any]] = []
        self.new_readers: set[int] = set()
        """Threads whose old messages are now seen by other people than before."""
        self.unheld: dict[int, int] = {}
        """Threads that got a message while nobody here had them, and its arrival."""
        self._news: list[News] = []
        self._changed: dict[int, Conversation] = {}
        self._stored_threads: set[int] = set()

    def open(self, federation_ids: Iterable[str]) -> list[Conversation]:
        """Lock those that exist. Open all that a transaction needs in one call."""
        return self._open(_BY_FEDERATION_ID, list(set(federation_ids)))

    def open_rows(self, thread_ids: Iterable[int]) -> list[Conversation]:
        return self._open(_BY_ROW_ID, list(set(thread_ids)))

    def _open(self, query: Prepared, ids: list[str] | list[int]) -> list[Conversation]:
        rows = self.tx.all(query, ids=ids) if ids else []
        for row in rows:
            if row.id not in self._stored_threads:
                self._stored_threads.add(row.id)
                self.conversations[row.federation_id] = Conversation.of(row)
        return [self.conversations[row.federation_id] for row in rows]

    def start(self, federation_id: str, kind: str, subject: str) -> Conversation:
        conversation = self.conversations[federation_id] = Conversation(
            federation_id, kind, subject
        )
        self.views.known[conversation.id] = {}
        self.touch(conversation)
        return conversation

    def touch(self, conversation: Conversation) -> None:
        """Say that the conversation itself has changed. A change to a view is noticed unaided."""
        self._changed[conversation.id] = conversation

    def expect(self, senders: Iterable[str], addresses: Iterable[str]) -> None:
        """Fetch at once what storing messages from `senders` that add `addresses` will ask for."""
        own = self.tx.settings.domain
        self.people.expect(address for address in addresses if domain_of(address) == own)
        self.blockers.expect(name for sender in senders for name in (sender, domain_of(sender)))
        self.views.expect(self._stored_threads)

    def tell(self, account_id: int, conversation: Conversation, kind: str, **about: Any) -> None:
        """Add to a person's change feed."""
        about[f"{conversation.face.noun}_id"] = conversation.federation_id
        self._news.append(News(account_id, kind, about))

    def save(self) -> None:
        """Call it once, last."""
        with self.tx.together():
            self._save_threads()
            self.tx.insert(messages, self.new_messages)
            self.dispatch.save()
            self._queue_for_search()
            mark_unheld(self.tx, self.unheld, self.tx.now + INVITATION_GRACE)
            added, removed = self._save_views()
            record(self.tx, self._news)
            adjust_counts(self.tx, added, removed)

    def _save_threads(self) -> None:
        changed, stored = self._changed.values(), self._stored_threads
        self.tx.insert(threads, [one.row() for one in changed if one.id not in stored])
        self.tx.update(threads, [one.state() for one in changed if one.id in stored])

    def _queue_for_search(self) -> None:
        work = [(row["thread_id"], row["id"]) for row in self.new_messages if not row["notice"]]
        work += [(thread_id, None) for thread_id in self.new_readers]
        rows = [{"id": new_row_id(), "thread_id": key, "message_id": one} for key, one in work]
        self.tx.insert(unindexed, rows)
        if rows:
            self.tx.wake(SEARCH_TOPIC)

    def _save_views(self) -> tuple[list[View], list[View]]:
        """Gives those that it added and removed. A changed view is among both."""
        before = self._stored_views
        after = {
            (view.thread_id, view.account_id): view
            for some in self.views.known.values()
            for view in some.values()
        }
        new = [view for key, view in after.items() if key not in before]
        changed = [view for key, view in after.items() if before.get(key, view) != view]
        gone = [view for key, view in before.items() if key not in after]
        self.tx.insert(views, [view.row() for view in new])
        self.tx.update(views, [view.row() for view in changed])
        self.tx.execute_each(_DELETE_VIEW, [_key_of(view) for view in gone])
        replaced = [before[view.thread_id, view.account_id] for view in changed]
        return [*new, *changed], [*replaced, *gone]


def _load_views(tx: Transaction, stored: _ByKey, ids: list[int]) -> dict[int, dict[int, View]]:
    found = find_views(tx, ids)
    for view in (view for some in found.values() for view in some.values()):
        stored[view.thread_id, view.account_id] = copy(view)
    return found


def _key_of(view: View) -> dict[str, Any]:
    return {"thread": view.thread_id, "owner": view.account_id}


@contextmanager
def open_ledger(tx: Transaction) -> Iterator[Ledger]:
    ledger = Ledger(tx)
    yield ledger
    ledger.save()
