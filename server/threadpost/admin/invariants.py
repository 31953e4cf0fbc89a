"""What must be true of the database after any commit. Each check yields the faults it finds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from sqlalchemy import exists, func, select

from threadpost.changes.tables import changes, feeds
from threadpost.core.addresses import domain_of
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.files.tables import blobs, files
from threadpost.mailbox.tables import drafts
from threadpost.meetings.storage import MEETINGS
from threadpost.meetings.tables import seats
from threadpost.outbox.tables import jobs
from threadpost.protocol.delivery_rule import has_newcomer, is_owed
from threadpost.threads.conversation import CHAT, IMPORTED, MAIL, Conversation
from threadpost.threads.counts import DRAFTS, tally
from threadpost.threads.deliveries import Delivery, find_deliveries
from threadpost.threads.messages import MESSAGE
from threadpost.threads.shelves import places_of
from threadpost.threads.tables import deliveries, folder_counts, messages, shelves, threads
from threadpost.threads.views import VIEW, View, find_views

_STREAMED = {"yield_per": 500}
_CHECKED = ("id", "thread_id", "arrival", "origin", "sender", "notice", "erased")
_MESSAGES = Prepared(
    select(*(messages.c[name] for name in _CHECKED)).where(among(messages.c.thread_id, "ids"))
)


def find_faults(tx: Transaction) -> list[str]:
    return [fault for check in CHECKS for fault in check(tx)]


def _counts_equal_a_recount(tx: Transaction) -> Iterator[str]:
    recount = tally(View(*row) for row in tx.execute(select(*VIEW).execution_options(**_STREAMED)))
    in_drafts = select(drafts.c.account_id, func.count(), func.sum(drafts.c.size))
    for account_id, total, size in tx.all(in_drafts.group_by(drafts.c.account_id)):
        recount[account_id, DRAFTS] = total, 0, size
    in_meetings = select(seats.c.account_id, func.sum(seats.c.size)).group_by(seats.c.account_id)
    for account_id, size in tx.all(in_meetings):
        recount[account_id, MEETINGS] = 0, 0, size
    kept = {(row[0], row[1]): tuple(row[2:]) for row in tx.all(select(folder_counts))}
    for key in kept.keys() | recount.keys():
        if (count := kept.get(key, (0, 0, 0))) != (right := recount.get(key, (0, 0, 0))):
            yield f"account {key[0]}: {key[1]} is counted as {count}, and holds {right}"


def _shelves_repeat_the_views(tx: Transaction) -> Iterator[str]:
    right = places_of(
        View(*row) for row in tx.execute(select(*VIEW).execution_options(**_STREAMED))
    )
    for account_id, *_ in right ^ {tuple(row) for row in tx.execute(select(shelves))}:
        yield f"account {account_id}: a thread is on the wrong shelves"


def _threads_are_whole(tx: Transaction) -> Iterator[str]:
    for page in tx.execute(select(threads).execution_options(**_STREAMED)).partitions():
        ids, held = [row.id for row in page], defaultdict(list)
        for message in tx.all(_MESSAGES, ids=ids):
            held[message.thread_id].append(message)
        ours = [one.id for some in held.values() for one in some if _is_ours(tx, one)]
        made = {(one.message_id, one.destination): one for one in find_deliveries(tx, ours)}
        views = find_views(tx, ids)
        for conversation in map(Conversation.of, page):
            faults = [*_check_messages(conversation, held[conversation.id])]
            if conversation.kind != IMPORTED:
                faults += _check_views(conversation, views.get(conversation.id, {}).values())
                faults += _check_delivery_rule(tx, conversation, held[conversation.id], made)
            yield from (f"thread {conversation.federation_id}: {fault}" for fault in faults)


def _is_ours(tx: Transaction, message: Row) -> bool:
    return message.origin == tx.settings.domain and not message.erased


def _check_messages(conversation: Conversation, rows: list[Row]) -> Iterator[str]:
    if sorted(row.arrival for row in rows) != list(range(1, conversation.arrivals + 1)):
        yield f"its messages are not arrivals 1 to {conversation.arrivals}"
    if sum(not (row.notice or row.erased) for row in rows) != conversation.summary.message_count:
        yield "its count of messages is wrong"


def _check_views(conversation: Conversation, views: Iterable[View]) -> Iterator[str]:
    for view in views:
        if view.is_member and conversation.roster.state_of(view.address) != "member":
            yield f"{view.address} sees new messages, and is not a member"
        if view.last_incoming > view.read_through and not view.unread:
            yield f"{view.address} has unread messages, and it is shown as read"
        if max(view.read_through, view.last_incoming) > view.last_arrival(conversation):
            yield f"{view.address} has a mark beyond what they may see"


def _check_delivery_rule(
    tx: Transaction,
    conversation: Conversation,
    rows: list[Row],
    made: dict[tuple[int, str], Delivery],
) -> Iterator[str]:
    own, roster = tx.settings.domain, conversation.roster
    audiences = {name: audience for name, audience in roster.audiences().items() if name != own}
    for message in (row for row in rows if _is_ours(tx, row)):
        if domain_of(message.sender) != own:
            yield f"message {message.id} is ours, and from {message.sender}"
        for domain, audience in audiences.items():
            one = made.get((message.id, domain))
            is_spent = one and one.covered and has_newcomer(roster, audience, one.covered)
            if is_owed(audience, notice=message.notice) and (one is None or is_spent):
                yield f"message {message.id} has no delivery to {domain}"


def _waiting_deliveries_have_jobs(tx: Transaction) -> Iterator[str]:
    unfinished = select(jobs.c.peer, jobs.c.payload).where(
        jobs.c.finished_at.is_(None), jobs.c.kind.in_([MAIL, CHAT])
    )
    carried = {(row.payload["message"], row.peer) for row in tx.execute(unfinished)}
    for row in tx.execute(select(deliveries).where(deliveries.c.state.in_(["queued", "delayed"]))):
        if (row.message_id, row.destination) not in carried:
            yield f"message {row.message_id}: no job carries it to {row.destination}"


def _files_and_blobs_are_held(tx: Transaction) -> Iterator[str]:
    for row in tx.all(select(blobs).where(~exists().where(files.c.sha256 == blobs.c.sha256))):
        yield f"blob {row.key}: nothing holds it"
    holds = (files.c.holder == MESSAGE) & (files.c.holder_id == messages.c.id)
    for row in tx.all(select(messages.c.id).where(messages.c.has_files != exists().where(holds))):
        yield f"message {row.id}: its files are not the ones it came with"


def _feeds_have_no_gaps(tx: Transaction) -> Iterator[str]:
    number = changes.c.number
    spans = select(feeds, func.min(number), func.max(number), func.count()).join(
        changes, changes.c.account_id == feeds.c.account_id
    )
    for account_id, latest, first, last, count in tx.all(spans.group_by(*feeds.c)):
        if (last, count) != (latest, last - first + 1):
            yield f"account {account_id}: its change feed has a gap"


CHECKS: list[Callable[[Transaction], Iterator[str]]] = [
    _counts_equal_a_recount,
    _shelves_repeat_the_views,
    _threads_are_whole,
    _waiting_deliveries_have_jobs,
    _files_and_blobs_are_held,
    _feeds_have_no_gaps,
]
