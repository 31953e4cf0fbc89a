"""Who may see a thread, write on it, or fetch one of its files. Nothing else decides that."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sqlalchemy import bindparam, select

from threadpost.accounts.people import Person
from threadpost.core.errors import Problem, not_found
from threadpost.core.ids import is_uuid
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Row, Transaction
from threadpost.files.holds import OWN_HOLDERS, File, find_files
from threadpost.threads.conversation import IMPORTED, MAIL, Conversation
from threadpost.threads.ledger import Ledger
from threadpost.threads.messages import MESSAGE
from threadpost.threads.tables import messages, threads, views
from threadpost.threads.views import VIEW, View

MAILBOX_KINDS = (MAIL, IMPORTED)

FILE_GATES: dict[str, Callable[[Transaction, Person, File], bool]] = {}
"""A higher folder that holds files says here, by holder, who may fetch one."""

SELECT_SEATS = select(*VIEW, threads).join_from(views, threads)
"""Each row of it makes a Seat."""
_is_mine = views.c.account_id == bindparam("account_id")
_SEAT = Prepared(SELECT_SEATS.where(_is_mine, threads.c.federation_id == bindparam("thread_id")))
_SEATS = Prepared(SELECT_SEATS.where(_is_mine, among(views.c.thread_id, "ids")))
is_visible = views.c.visible_through.is_(None) | (messages.c.arrival <= views.c.visible_through)
"""Whether a row of `messages` may be seen through a row of `views`."""
_SEES_MESSAGE = (
    select(messages.c.id)
    .join(views, views.c.thread_id == messages.c.thread_id)
    .where(_is_mine, is_visible, messages.c.id == bindparam("message_id"))
)


class Seat(NamedTuple):
    """A person's place on a thread."""

    conversation: Conversation
    view: View

    @classmethod
    def of(cls, row: Row) -> "Seat":
        return cls(Conversation.of(row), View(*row[: len(VIEW)]))


def normal_id(text: str) -> str:
    """Anything but a UUID becomes an id that nothing has."""
    return text.lower() if is_uuid(text.lower()) else ""


def find_seat(
    tx: Transaction, person: Person, thread_id: str, kinds: Collection[str] = MAILBOX_KINDS
) -> Seat:
    """For reading."""
    row = tx.first(_SEAT, account_id=person.id, thread_id=normal_id(thread_id))
    if row is None or row.kind not in kinds:
        raise not_found("thread")
    return Seat.of(row)


def find_seats(tx: Transaction, account_id: int, row_ids: list[int]) -> dict[int, Seat]:
    rows = tx.all(_SEATS, account_id=account_id, ids=row_ids) if row_ids else ()
    return {row.thread_id: Seat.of(row) for row in rows}


def take_seat(
    ledger: Ledger, person: Person, thread_id: str, kinds: Collection[str] = MAILBOX_KINDS
) -> Seat:
    """For changing: the thread is locked, if the ledger had not opened it already."""
    thread_id = normal_id(thread_id)
    if thread_id not in ledger.conversations:
        ledger.open([thread_id])
    conversation = ledger.conversations.get(thread_id)
    if conversation and conversation.kind in kinds and person.id in ledger.views[conversation.id]:
        return Seat(conversation, ledger.views[conversation.id][person.id])
    raise not_found("thread")


def check_may_write(seat: Seat) -> None:
    if seat.conversation.kind == IMPORTED:
        raise Problem(403, "not_a_member", "Imported mail takes no reply. Start a new thread.")
    if not seat.view.is_member:
        raise Problem(403, "not_a_member", "You have left this thread.")


def find_own_files(tx: Transaction, person: Person, file_ids: list[str]) -> dict[str, File]:
    """Those that the person uploaded, has in a draft, or can see on a message or elsewhere."""
    found = find_files(tx, [normal_id(file_id) for file_id in file_ids])
    return {file_id: file for file_id, file in found.items() if _may_fetch(tx, person, file)}


def _may_fetch(tx: Transaction, person: Person, file: File) -> bool:
    if file.holder == MESSAGE:
        return bool(tx.first(_SEES_MESSAGE, account_id=person.id, message_id=file.holder_id))
    if gate := FILE_GATES.get(file.holder):
        return gate(tx, person, file)
    return file.holder in OWN_HOLDERS and file.holder_id == person.id
