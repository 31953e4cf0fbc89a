"""Writing the index.

Storing a message only adds a row to `unindexed`. The index is written afterwards, for many
messages at once, which costs a fraction of writing it for each. A row that names only a thread
says that its readers changed, and becomes a row for each of its messages.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, select

from threadpost.core.ids import new_row_id
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.settings import MIB
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import files_held_by
from threadpost.mailbox.contacts.learn import Acquaintances
from threadpost.mailbox.search.documents import describe, find_recipients, fold_body, marks_of
from threadpost.mailbox.search.ids import choose_ids
from threadpost.mailbox.search.tables import entries
from threadpost.mailbox.search.words import words_of
from threadpost.threads.conversation import ROSTER
from threadpost.threads.gate import is_visible
from threadpost.threads.ledger import SEARCH_TOPIC
from threadpost.threads.messages import MESSAGE
from threadpost.threads.tables import messages, threads, unindexed, views

# A batch holds the writer for some tens of milliseconds.
_MOST_MESSAGES = 300
_MOST_BYTES = MIB // 2
_LONG_BYTES = 64 * 1024
_FORGOTTEN_AT_ONCE = 20

_WAITING = Prepared(
    select(unindexed, (messages.c.size + func.length(threads.c.roster)).label("size"))
    .select_from(unindexed.outerjoin(messages, messages.c.id == unindexed.c.message_id))
    .outerjoin(threads, threads.c.id == unindexed.c.thread_id)
    .order_by(unindexed.c.id)
    .limit(_MOST_MESSAGES)
)
_DONE = unindexed.delete().where(among(unindexed.c.id, "ids"))
_is_searchable = ~messages.c.notice & ~messages.c.erased
_its_entry = (entries.c.thread_id == messages.c.thread_id) & (
    entries.c.arrival == messages.c.arrival
)
_MESSAGES = Prepared(
    select(messages, threads.c.kind, threads.c.subject, threads.c.roster)
    .add_columns(entries.c.id.label("entry_id"), entries.c.marks)
    .select_from(messages.join(threads).outerjoin(entries, _its_entry))
    .where(among(messages.c.id, "ids"), _is_searchable)
)
_READERS = Prepared(
    select(messages.c.id, views.c.account_id, views.c.address, views.c.folder)
    .join(views, views.c.thread_id == messages.c.thread_id)
    .where(among(messages.c.id, "ids"), is_visible)
)
_INDEXED = (
    select(entries, messages.c.body, messages.c.body_html)
    .join(messages, messages.c.id == entries.c.message_id)
    .where(among(entries.c.id, "ids"))
)
_SET_MARKS = entries.update().where(entries.c.id == bindparam("entry"))
_ANY_WAITING = Prepared(select(unindexed.c.id).limit(1))


def is_behind(tx: Transaction) -> bool:
    return tx.first(_ANY_WAITING) is not None


def fold_long_bodies(tx: Transaction) -> dict[int, str]:
    """Those of the next batch, by message. Folding them in the writer would hold up all mail."""
    batch, _ = _next_batch(tx)
    long = [row.message_id for row in batch if (row.size or 0) > _LONG_BYTES]
    return {one.id: fold_body(one) for one in tx.all(_MESSAGES, ids=long)} if long else {}


def index_some(tx: Transaction, folded: Mapping[int, str] | None = None) -> bool:
    """Index one batch, and say whether more may be waiting."""
    words_of(tx).lock(tx)
    batch, is_full = _next_batch(tx)
    if not batch:
        return False
    tx.execute(_DONE, ids=[row.id for row in batch])
    _index(tx, [row.message_id for row in batch if row.message_id is not None], folded or {})
    if thread_ids := {row.thread_id for row in batch if row.message_id is None}:
        _queue(tx, messages.c.thread_id.in_(thread_ids))
    return is_full or bool(thread_ids)


def forget_threads(tx: Transaction, thread_ids: Collection[int]) -> None:
    """Call it while their messages still have their text, which FTS5 needs to remove them."""
    if not thread_ids:
        return
    words = words_of(tx)
    words.lock(tx)
    theirs = among(entries.c.thread_id, "ids")
    found = tx.all(select(entries.c.id).where(theirs).order_by(entries.c.id), ids=list(thread_ids))
    for start in range(0, len(found), _FORGOTTEN_AT_ONCE):
        ids = [row.id for row in found[start : start + _FORGOTTEN_AT_ONCE]]
        words.remove(tx, _read_documents(tx, ids))
    tx.execute(entries.delete().where(theirs), ids=list(thread_ids))


def rebuild_index(tx: Transaction) -> None:
    """Empty the index, and leave every message for the worker or the next search to add again."""
    words = words_of(tx)
    words.lock(tx)
    words.clear(tx)
    tx.execute(entries.delete())
    tx.execute(unindexed.delete())
    everything = select(messages.c.id, messages.c.thread_id, messages.c.id).where(_is_searchable)
    tx.execute(unindexed.insert().from_select(["id", "thread_id", "message_id"], everything))
    tx.wake(SEARCH_TOPIC)


def _next_batch(tx: Transaction) -> tuple[Sequence[Row], bool]:
    waiting, size = tx.all(_WAITING), 0
    for count, row in enumerate(waiting, 1):
        size += row.size or 0
        if size > _MOST_BYTES:
            return waiting[:count], True
    return waiting, len(waiting) == _MOST_MESSAGES


def _queue(tx: Transaction, which: ColumnElement[bool]) -> None:
    found = tx.all(select(messages.c.thread_id, messages.c.id).where(which, _is_searchable))
    rows = [{"id": new_row_id(), "thread_id": key, "message_id": one} for key, one in found]
    tx.insert(unindexed, rows)


def _index(tx: Transaction, message_ids: list[int], folded: Mapping[int, str]) -> None:
    found = tx.all(_MESSAGES, ids=message_ids)
    readers: dict[int, list[Row]] = {message.id: [] for message in found}
    for reader in tx.all(_READERS, ids=list(readers)):
        readers[reader.id].append(reader)
    _add(tx, [message for message in found if message.entry_id is None], readers, folded)
    _change_readers(tx, [message for message in found if message.entry_id is not None], readers)


def _add(
    tx: Transaction, new: Sequence[Row], readers: dict[int, list[Row]], folded: Mapping[int, str]
) -> None:
    files = files_held_by(tx, MESSAGE, [message.id for message in new if message.has_files])
    read_roster, met = cache(ROSTER.read), Acquaintances()
    rows, documents = [], []
    for message, entry_id in zip(new, choose_ids(tx, [one.sent_at for one in new]), strict=True):
        recipients = find_recipients(message, read_roster(message.roster))
        row = describe(message, recipients, files.get(message.id, ()), readers[message.id])
        rows.append(row | {"id": entry_id})
        documents.append(rows[-1] | {"body": folded.get(message.id) or fold_body(message)})
        met.note(message, recipients, readers[message.id])
    tx.insert(entries, rows)
    words_of(tx).add(tx, documents)
    met.save(tx)


def _change_readers(tx: Transaction, indexed: Sequence[Row], readers: dict[int, list[Row]]) -> None:
    marks = {
        message.entry_id: new
        for message in indexed
        if (new := marks_of(message, readers[message.id])) != message.marks
    }
    if marks:
        words, old = words_of(tx), _read_documents(tx, list(marks))
        words.remove(tx, old)
        words.add(tx, [document | {"marks": marks[document["id"]]} for document in old])
        tx.execute_each(_SET_MARKS, [{"entry": key, "marks": marks[key]} for key in marks])


def _read_documents(tx: Transaction, entry_ids: list[int]) -> list[dict[str, Any]]:
    return [{**row._mapping, "body": fold_body(row)} for row in tx.all(_INDEXED, ids=entry_ids)]
