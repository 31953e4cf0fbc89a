"""Storing a batch of letters as private threads of one account."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, select

from threadpost.accounts.people import Person, addresses_of
from threadpost.core.ids import new_uuid
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File, release_unattached
from threadpost.mailbox.archive.filing import Filing
from threadpost.mailbox.archive.letters import Letter
from threadpost.mailbox.archive.tables import imported_ids
from threadpost.mailbox.labels import ensure_labels, in_order
from threadpost.mailbox.schemas import MAX_LABELS_ON_A_THREAD
from threadpost.protocol.envelope import MAX_MEMBERS
from threadpost.protocol.order import Key
from threadpost.protocol.roster import Change, Entry, Roster
from threadpost.threads.conversation import IMPORTED, Conversation
from threadpost.threads.ledger import Ledger, open_ledger
from threadpost.threads.messages import Message
from threadpost.threads.store import append
from threadpost.threads.tables import messages, threads, views
from threadpost.threads.views import View

# A thread goes to the first of these that any of its messages was in.
_FOLDERS = ["inbox", "archive", "spam", "trash"]

_KIN = Prepared(
    select(imported_ids.c.digest, imported_ids.c.thread_id).where(
        imported_ids.c.account_id == bindparam("account"), among(imported_ids.c.digest, "digests")
    )
)
_HELD = Prepared(
    select(messages.c.thread_id, messages.c.federation_id).where(
        among(messages.c.thread_id, "threads"), among(messages.c.federation_id, "ids")
    )
)
_STILL_HERE = Prepared(
    select(threads.c.federation_id.label("thread_id"), messages.c.federation_id)
    .select_from(threads.join(views).join(messages))
    .where(views.c.account_id == bindparam("account"), among(threads.c.federation_id, "threads"))
    .where(among(messages.c.federation_id, "ids"))
)


class Staged(NamedTuple):
    letter: Letter
    files: Sequence[File]


def keep_letters(tx: Transaction, owner: Person, batch: Sequence[Staged], fresh: set[int]) -> int:
    """Returns how many were new. `fresh` gathers the threads that one import has started."""
    letters = [letter for letter, _ in batch]
    labels = ensure_labels(tx, owner.id, (name for one in letters for name in one.filing.labels))
    with open_ledger(tx) as ledger:
        keeper = _Keeper(ledger, owner, letters, labels, fresh)
        added = sum(keeper.keep(letter, files) for letter, files in batch)
        keeper.finish()
    release_unattached(tx, [file for _, files in batch for file in files])
    return added


class _Keeper:
    def __init__(
        self,
        ledger: Ledger,
        owner: Person,
        letters: list[Letter],
        labels: list[str],
        fresh: set[int],
    ) -> None:
        tx, ids = ledger.tx, [letter.id for letter in letters]
        self._ledger, self._owner, self._own = ledger, owner, set(addresses_of(tx, owner.id))
        self._labels = {name.casefold(): name for name in labels}
        kin = tx.all(_KIN, account=owner.id, digests=[it for one in letters for it in one.kin])
        opened = {one.id: one for one in ledger.open_rows(row.thread_id for row in kin)}
        ledger.expect([], [])
        self._threads = {row.digest: opened[row.thread_id] for row in kin}
        self._stored_kin = set(self._threads)
        self._held = set(map(tuple, tx.all(_HELD, threads=list(opened), ids=ids)))
        if sources := list({one.exported_from for one in letters if one.exported_from}):
            self._held |= set(
                map(tuple, tx.all(_STILL_HERE, account=owner.id, threads=sources, ids=ids))
            )
        self._changed: dict[int, Conversation] = {}
        self._opened, self._fresh = opened, fresh

    def keep(self, letter: Letter, files: Sequence[File]) -> bool:
        known = [self._threads[digest] for digest in letter.kin if digest in self._threads]
        if (letter.exported_from, letter.id) in self._held:
            return False
        if holder := next((one for one in known if (one.id, letter.id) in self._held), None):
            # A copy from another folder counts, but a later import undoes nobody's filing.
            if holder.id in self._fresh:
                self._file(holder, letter.filing)
            return False
        conversation = known[0] if known else self._start(letter)
        for digest in letter.kin:
            self._threads.setdefault(digest, conversation)
        self._held.add((conversation.id, letter.id))
        message = self._append(conversation, letter, files)
        view = self._file(conversation, letter.filing)
        self._count(view, conversation, letter, message)
        return True

    def finish(self) -> None:
        rows = [
            {"account_id": self._owner.id, "digest": digest, "thread_id": conversation.id}
            for digest, conversation in self._threads.items()
            if digest not in self._stored_kin
        ]
        self._ledger.tx.insert(imported_ids, rows)
        for conversation in self._changed.values():
            kind = "thread.updated" if conversation.id in self._opened else "thread.created"
            self._ledger.tell(self._owner.id, conversation, kind, notify=False)

    def _start(self, letter: Letter) -> Conversation:
        conversation = self._ledger.start(new_uuid(self._ledger.tx.now), IMPORTED, letter.subject)
        self._fresh.add(conversation.id)
        return conversation

    def _append(self, conversation: Conversation, letter: Letter, files: Sequence[File]) -> Message:
        recipients = _list_people(conversation.roster, letter)
        if not letter.is_reply and letter.sent_at < conversation.summary.last_message_at:
            conversation.subject = letter.subject  # its replies were read before it
        key = Key.of(letter.sent_at, letter.id, IMPORTED)
        message = Message(key, letter.sent_at, *letter.sender, letter.body, letter.body_html, files)
        message.change = Change(added=recipients)
        if letter.filing.own or letter.sender[0] in self._own:
            message.author_id = self._owner.id
        append(self._ledger, conversation, message)
        return message

    def _file(self, conversation: Conversation, filing: Filing) -> View:
        self._changed[conversation.id] = conversation
        first = View(conversation.id, self._owner.id, self._owner.address, filing.folder, 0)
        view = self._ledger.views[conversation.id].setdefault(self._owner.id, first)
        if view.snoozed_until is None:
            view.folder = min(view.folder, filing.folder, key=_FOLDERS.index)
        view.wrote |= filing.own
        view.starred |= filing.starred
        view.muted |= filing.muted
        if filing.labels:
            named = (self._labels[name.casefold()] for name in filing.labels)
            view.labels = in_order([*(view.labels or ()), *named])[:MAX_LABELS_ON_A_THREAD]
        return view

    def _count(
        self, view: View, conversation: Conversation, letter: Letter, message: Message
    ) -> None:
        view.active_at = max(view.active_at, min(letter.sent_at, self._ledger.tx.now))
        view.size = conversation.summary.size
        view.wrote |= message.author_id is not None
        if letter.filing.unread and (message.author_id is None or letter.exported_from):
            view.unread, view.last_incoming = True, message.arrival
        elif not view.unread:
            view.read_through = view.last_incoming = message.arrival


def _list_people(roster: Roster, letter: Letter) -> tuple[str, ...]:
    """Make everyone on the letter a member, while there is room. Returns its recipients."""
    entries = roster.entries
    for address, name in (letter.sender, *letter.recipients, *(letter.members or ())):
        if address in entries or len(entries) < MAX_MEMBERS:
            entry = entries.setdefault(address, Entry(listed=True))
            entry.name = entry.name or name
    if letter.members is not None:
        names = dict(letter.members)
        for address, entry in entries.items():
            entry.listed, entry.name = address in names, names.get(address, entry.name)
    return tuple(address for address, _ in letter.recipients if address in entries)
