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
from threadpost.mailbox.archive.letters import Letter
from threadpost.mailbox.archive.tables import imported_ids
from threadpost.mailbox.labels import ensure_labels, in_order
from threadpost.protocol.envelope import MAX_MEMBERS
from threadpost.protocol.order import Key
from threadpost.protocol.roster import Change, Entry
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


def keep_letters(tx: Transaction, owner: Person, batch: Sequence[Staged]) -> int:
    """Returns how many were new."""
    letters = [letter for letter, _ in batch]
    labels = ensure_labels(tx, owner.id, (name for one in letters for name in one.filing.labels))
    with open_ledger(tx) as ledger:
        keeper = _Keeper(ledger, owner, letters, labels)
        added = sum(keeper.keep(letter, files) for letter, files in batch)
        keeper.finish()
    release_unattached(tx, [file for _, files in batch for file in files])
    return added


class _Keeper:
    def __init__(
        self, ledger: Ledger, owner: Person, letters: list[Letter], labels: list[str]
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

    def keep(self, letter: Letter, files: Sequence[File]) -> bool:
        known = [self._threads[digest] for digest in letter.kin if digest in self._threads]
        places = [letter.exported_from, *(conversation.id for conversation in known)]
        if any((place, letter.id) in self._held for place in places):
            return False
        conversation = known[0] if known else self._start(letter)
        for digest in letter.kin:
            self._threads.setdefault(digest, conversation)
        self._held.add((conversation.id, letter.id))
        self._changed[conversation.id] = conversation
        message = self._append(conversation, letter, files)
        self._file(conversation, letter, message)
        return True

    def finish(self) -> None:
        rows = [
            {"account_id": self._owner.id, "digest": digest, "thread_id": conversation.id}
            for digest, conversation in self._threads.items()
            if digest not in self._stored_kin
        ]
        self._ledger.tx.insert(imported_ids, rows)
        for conversation in self._changed.values():
            self._ledger.tell(self._owner.id, conversation, "thread.created", notify=False)

    def _start(self, letter: Letter) -> Conversation:
        return self._ledger.start(new_uuid(self._ledger.tx.now), IMPORTED, letter.subject)

    def _append(self, conversation: Conversation, letter: Letter, files: Sequence[File]) -> Message:
        entries = conversation.roster.entries
        for address, name in (letter.sender, *letter.recipients):
            if address in entries or len(entries) < MAX_MEMBERS:
                entry = entries.setdefault(address, Entry(listed=True))
                entry.name = entry.name or name
        recipients = tuple(address for address, _ in letter.recipients if address in entries)
        key = Key.of(letter.sent_at, letter.id, IMPORTED)
        message = Message(key, letter.sent_at, *letter.sender, letter.body, letter.body_html, files)
        message.change = Change(added=recipients)
        if letter.filing.own or letter.sender[0] in self._own:
            message.author_id = self._owner.id
        append(self._ledger, conversation, message)
        return message

    def _file(self, conversation: Conversation, letter: Letter, message: Message) -> None:
        filing, owner = letter.filing, self._owner
        first = View(conversation.id, owner.id, owner.address, filing.folder, 0)
        view = self._ledger.views[conversation.id].setdefault(owner.id, first)
        if view.snoozed_until is None:
            view.folder = min(view.folder, filing.folder, key=_FOLDERS.index)
        view.active_at = max(view.active_at, min(letter.sent_at, self._ledger.tx.now))
        view.size = conversation.summary.size
        view.wrote |= message.author_id is not None
        view.starred |= filing.starred
        view.muted |= filing.muted
        if filing.labels:
            named = (self._labels[name.casefold()] for name in filing.labels)
            view.labels = in_order([*(view.labels or ()), *named])
        if filing.unread and (message.author_id is None or letter.exported_from):
            view.unread, view.last_incoming = True, message.arrival
        elif not view.unread:
            view.read_through = view.last_incoming = message.arrival
