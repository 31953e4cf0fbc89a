"""Erasing the messages that nobody here can see and that no job is still to send.

A message's row stays, without its content, so that a peer's repeat of it is known for one and
the roster keeps its meaning. Imported threads mean nothing to any peer, and go altogether.
"""

from collections.abc import Callable, Collection, Mapping, Sequence

from sqlalchemy import bindparam, case, func, select

from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.files.holds import release
from threadpost.files.tables import files
from threadpost.mailbox.archive.tables import imported_ids
from threadpost.mailbox.schemas import MAX_BATCH
from threadpost.mailbox.search.index import forget_threads
from threadpost.outbox.outcomes import Report
from threadpost.outbox.tables import jobs
from threadpost.protocol.order import Key
from threadpost.threads.conversation import CHAT, IMPORTED, MAIL, Conversation, Summary
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.messages import MESSAGE, Message
from threadpost.threads.settle import RESOLVE
from threadpost.threads.tables import messages, threads, unheld, unindexed

Settle = Callable[[Transaction, Sequence[Report]], None]

_BLANK = {"erased": True, "body": "", "body_html": None, "has_files": False, "size": 0}
_DUE = select(unheld.c.thread_id).where(unheld.c.due_at <= bindparam("now"))
_DUE_AMONG = Prepared(_DUE.where(among(unheld.c.thread_id, "ids")))
_is_left = among(messages.c.thread_id, "ids") & ~messages.c.erased
_NOT_ERASED = Prepared(select(*messages.c["id", "thread_id", "arrival"]).where(_is_left))
_WHAT_IS_LEFT = Prepared(
    select(*(column for column in messages.c if column.name not in ("body", "body_html")))
    .add_columns(func.substr(messages.c.body, 1, 1000).label("start"))
    .where(_is_left)
)
_CARRIED = select(jobs.c.payload).where(
    jobs.c.finished_at.is_(None),
    jobs.c.kind.in_([MAIL, CHAT, RESOLVE]),
    jobs.c.payload["thread_id"].as_string().in_(bindparam("ids", expanding=True)),
)


def then_erase(settle: Settle) -> Settle:
    """The end of a delivery may be the last thing that a deleted thread was waiting for."""

    def settle_and_erase(tx: Transaction, reports: Sequence[Report]) -> None:
        settle(tx, reports)
        ids = list({job.payload["thread"] for job, _ in reports})
        erase_unheld(tx, {row.thread_id for row in tx.all(_DUE_AMONG, ids=ids, now=tx.now)})

    return settle_and_erase


def erase_overdue(tx: Transaction) -> None:
    """A chore, for what arrived on a thread after everyone here had deleted it."""
    longest_waiting = _DUE.order_by(unheld.c.due_at).limit(5 * MAX_BATCH)
    erase_unheld(tx, set(tx.execute(longest_waiting, now=tx.now).scalars()))


def erase_unheld(tx: Transaction, thread_ids: Collection[int]) -> None:
    if not thread_ids:
        return
    with open_ledger(tx) as ledger:
        opened = ledger.open_rows(thread_ids)
        ledger.expect([], [])
        ids = [conversation.federation_id for conversation in opened]
        carried = {row.payload["message"] for row in tx.execute(_CARRIED, ids=ids)}
        spared = _find_spared(tx, thread_ids)
        unseen = _find_unseen(ledger, opened, spared)
        if doomed := {key: unseen[key] for key in unseen.keys() - carried}:
            _erase(ledger, opened, doomed)
        waiting = {unseen[key] for key in unseen.keys() & carried}
        for one in opened:
            if not (one.id in waiting or one.id in spared or ledger.views[one.id]):
                one.subject = ""
                ledger.touch(one)
    due = unheld.c.due_at <= tx.now
    if waiting:
        tx.execute(unheld.update().where(due, unheld.c.thread_id.in_(waiting)), due_at=tx.now)
    tx.execute(unheld.delete().where(due, unheld.c.thread_id.in_({*thread_ids} - waiting)))
    if gone := [one.id for one in opened if one.kind == IMPORTED and not ledger.views[one.id]]:
        tx.execute(imported_ids.delete().where(imported_ids.c.thread_id.in_(gone)))
        tx.execute(messages.delete().where(messages.c.thread_id.in_(gone)))
        tx.execute(threads.delete().where(threads.c.id.in_(gone)))


def _find_spared(tx: Transaction, thread_ids: Collection[int]) -> dict[int, int]:
    """Where later messages still wait for an invitation: the arrival that they come after."""
    last_due = func.max(case((unheld.c.due_at <= tx.now, unheld.c.arrival), else_=0))
    query = select(unheld.c.thread_id, last_due).where(unheld.c.thread_id.in_(thread_ids))
    later = query.group_by(unheld.c.thread_id).having(func.max(unheld.c.arrival) > last_due)
    return dict(tx.all(later))


def _find_unseen(
    ledger: Ledger, opened: Sequence[Conversation], spared: Mapping[int, int]
) -> dict[int, int]:
    """From each message that nobody here can see, and that is not spared, to its thread."""
    spans = {}
    for one in opened:
        seen = max((view.last_arrival(one) for view in ledger.views[one.id].values()), default=0)
        if span := range(seen + 1, spared.get(one.id, one.arrivals) + 1):
            spans[one.id] = span
    rows = ledger.tx.all(_NOT_ERASED, ids=list(spans)) if spans else ()
    return {row.id: row.thread_id for row in rows if row.arrival in spans[row.thread_id]}


def _erase(ledger: Ledger, opened: Sequence[Conversation], doomed: Mapping[int, int]) -> None:
    thread_ids = set(doomed.values())
    forget_threads(ledger.tx, thread_ids)
    _erase_messages(ledger.tx, sorted(doomed))
    summaries = _summarize(ledger.tx, thread_ids)
    for conversation in (one for one in opened if one.id in thread_ids):
        conversation.summary = summaries[conversation.id]
        ledger.touch(conversation)
        if ledger.views[conversation.id]:
            ledger.new_readers.add(conversation.id)


def _erase_messages(tx: Transaction, message_ids: list[int]) -> None:
    for start in range(0, len(message_ids), 5 * MAX_BATCH):
        some = message_ids[start : start + 5 * MAX_BATCH]
        release(tx, (files.c.holder == MESSAGE) & files.c.holder_id.in_(some))
        tx.execute(messages.update().where(messages.c.id.in_(some)).values(_BLANK))
        tx.execute(unindexed.delete().where(unindexed.c.message_id.in_(some)))


def _summarize(tx: Transaction, thread_ids: Collection[int]) -> dict[int, Summary]:
    """Of the messages that are left."""
    summaries = {thread_id: Summary() for thread_id in thread_ids}
    for row in tx.all(_WHAT_IS_LEFT, ids=list(thread_ids)):
        key, summary = Key(row.second, row.federation_id, row.origin), summaries[row.thread_id]
        stub = Message(key, row.sent_at, row.sender, row.sender_name, row.start, notice=row.notice)
        summary.add(stub)
        summary.size += 0 if row.notice else row.size - stub.size
        summary.has_attachments |= row.has_files
    return summaries
