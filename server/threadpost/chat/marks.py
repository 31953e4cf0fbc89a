"""Read receipts: how far each person has read what each Domain wrote.

A mark is kept for each Domain, so that a receipt names a message that its Destination has, and a
late message from a third Domain is not taken for read. Marks on what was written here are what our
authors see. Each other mark has at most one receipt on its way, which says how far the mark had got
at its first attempt; the next one waits until that has ended, and then two seconds more.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from sqlalchemy import bindparam, select

from threadpost.chat.tables import chat_marks
from threadpost.core.clock import SECOND
from threadpost.core.prepared import Prepared
from threadpost.core.transaction import Transaction
from threadpost.outbox.jobs import Job, envelope_job
from threadpost.outbox.outcomes import Report
from threadpost.protocol.delivery_rule import recipients
from threadpost.protocol.envelope import MAX_RECIPIENTS
from threadpost.threads.conversation import Conversation
from threadpost.threads.ledger import Ledger, open_ledger

CHAT_READ = "chat_read"
"""The kind of envelope, and of its job."""

_QUIET = 2 * SECOND

_on_domain = (chat_marks.c.thread_id == bindparam("thread")) & (
    chat_marks.c.written_on == bindparam("domain")
)
_ALL = Prepared(select(chat_marks).where(_on_domain).order_by(chat_marks.c.reader))
_ONE = select(chat_marks).where(_on_domain, chat_marks.c.reader == bindparam("person"))


@dataclass(slots=True)
class Mark:
    thread_id: int
    written_on: str
    reader: str
    account_id: int | None
    """The reader's, if it is on this Domain."""
    second: int
    up_to: str
    read_at: int
    is_on_its_way: bool = False
    quiet_until: int = 0

    @property
    def place(self) -> tuple[int, str]:
        """The key of the last message read (5.5), without its Domain."""
        return self.second, self.up_to


def marks_on_our_messages(tx: Transaction, thread_id: int) -> list[Mark]:
    return [Mark(*row) for row in tx.all(_ALL, thread=thread_id, domain=tx.settings.domain)]


def mark_of(tx: Transaction, job: Job) -> Mark | None:
    """None once its reader's account is deleted."""
    return _find(tx, job.payload["thread"], str(job.peer), str(job.address))


def advance(ledger: Ledger, chat: Conversation, mark: Mark) -> None:
    """A mark never moves back, in whatever order receipts arrive."""
    old = _find(ledger.tx, chat.id, mark.written_on, mark.reader)
    if old and old.place >= mark.place:
        return
    if old:
        mark.is_on_its_way, mark.quiet_until = old.is_on_its_way, old.quiet_until
    if mark.written_on == ledger.tx.settings.domain:
        _tell_authors(ledger, chat, mark)
    elif not mark.is_on_its_way:
        _queue_receipt(ledger, chat, mark)
    ledger.tx.put(chat_marks, [asdict(mark)])


def settle_receipts(tx: Transaction, reports: Sequence[Report]) -> None:
    ended = [report.job for report in reports if _has_ended(report)]
    with open_ledger(tx) as ledger:
        chats = {one.id: one for one in ledger.open_rows(job.payload["thread"] for job in ended)}
        for job in ended:
            if mark := mark_of(tx, job):
                mark.is_on_its_way, mark.quiet_until = False, tx.now + _QUIET
                if mark.up_to != job.payload["message_id"]:
                    _queue_receipt(ledger, chats[mark.thread_id], mark)
                tx.update(chat_marks, [asdict(mark)])


def _has_ended(report: Report) -> bool:
    """An owed job takes the place of one whose budget ran out."""
    job, outcome = report
    return outcome.is_final and (job.owed or outcome.error != "timed_out")


def _tell_authors(ledger: Ledger, chat: Conversation, mark: Mark) -> None:
    for view in ledger.views[chat.id].values():
        if view.wrote and view.is_member and view.account_id != mark.account_id:
            ledger.tell(view.account_id, chat, "chat.read", reader=mark.reader)


def _queue_receipt(ledger: Ledger, chat: Conversation, mark: Mark) -> None:
    audience = chat.roster.audiences().get(mark.written_on)
    if audience and audience.members:
        payload = {
            "thread": chat.id,
            "thread_id": chat.federation_id,
            "message_id": mark.up_to,
            "read_at": mark.read_at,
            "recipients": recipients(audience, [])[:MAX_RECIPIENTS],
        }
        job = envelope_job(ledger.tx, CHAT_READ, mark.written_on, mark.reader, payload, 0)
        job.due_at, mark.is_on_its_way = mark.quiet_until, True
        ledger.dispatch.jobs.append(job)


def _find(tx: Transaction, thread_id: int, domain: str, reader: str) -> Mark | None:
    row = tx.first(_ONE, thread=thread_id, domain=domain, person=reader)
    return None if row is None else Mark(*row)
