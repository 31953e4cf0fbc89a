"""Storing a batch of letters as private threads of one account."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from threadpost.accounts.people import Person, addresses_of
from threadpost.core.ids import new_uuid
from threadpost.core.prepared import Prepared
from threadpost.core.schema import among
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File, release_unattached
from threadpost.mailbox.archive.families import Family, Staged, sort_into_families
from threadpost.mailbox.archive.filing import Filing
from threadpost.mailbox.archive.letters import Letter
from threadpost.mailbox.archive.reread import reread
from threadpost.mailbox.archive.subjects import is_same_subject, with_heading
from threadpost.mailbox.archive.tables import imported_ids
from threadpost.mailbox.delete import drop_seats
from threadpost.mailbox.labels import ensure_what_fits, in_order
from threadpost.mailbox.schemas import MAX_LABELS_ON_A_THREAD
from threadpost.protocol.envelope import MAX_MEMBERS
from threadpost.protocol.order import Key
from threadpost.protocol.roster import Change, Entry, Roster
from threadpost.threads.conversation import IMPORTED, Conversation
from threadpost.threads.gate import Seat
from threadpost.threads.ledger import Ledger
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
_FIRST_SENT = Prepared(
    select(func.min(messages.c.sent_at)).where(messages.c.thread_id == bindparam("thread"))
)


class Kept(NamedTuple):
    added: int
    labels_left_out: list[str]


def keep_letters(tx: Transaction, owner: Person, batch: Sequence[Staged], fresh: set[int]) -> Kept:
    """`fresh` gathers the threads that one import has started."""
    names = [name for letter, _ in batch for name in letter.filing.labels]
    labels, left_out = ensure_what_fits(tx, owner.id, names)
    keeper = _Keeper(Ledger(tx), owner, labels, fresh)
    added = keeper.keep_all(_not_still_here(tx, owner, batch))
    release_unattached(tx, [file for _, files in batch for file in files])
    return Kept(added, left_out)


def _not_still_here(tx: Transaction, owner: Person, batch: Sequence[Staged]) -> Sequence[Staged]:
    """Leaves out what was exported from this very account, unless it has been deleted since."""
    sources = list({letter.exported_from for letter, _ in batch if letter.exported_from})
    if not sources:
        return batch
    ids = [letter.id for letter, _ in batch]
    here = set(map(tuple, tx.all(_STILL_HERE, account=owner.id, threads=sources, ids=ids)))
    return [one for one in batch if (one.letter.exported_from, one.letter.id) not in here]


class _Keeper:
    def __init__(self, ledger: Ledger, owner: Person, labels: list[str], fresh: set[int]) -> None:
        self._ledger, self._tx, self._owner, self._fresh = ledger, ledger.tx, owner, fresh
        self._own = set(addresses_of(ledger.tx, owner.id))
        self._labels = {name.casefold(): name for name in labels}
        self._opened: dict[int, Conversation] = {}
        self._held: set[tuple[int, str]] = set()
        self._changed: dict[int, Conversation] = {}
        self._absorbed: list[Seat] = []

    def keep_all(self, batch: Sequence[Staged]) -> int:
        """Returns how many were new."""
        stored = self._open([letter for letter, _ in batch])
        added, homes = 0, dict[str, int]()
        for family in sort_into_families(batch, stored):
            new, copies = self._sift(family)
            home = self._unite([self._opened[key] for key in sorted(family.thread_ids)], new)
            for letter, files in new:
                self._add(home, letter, files)
            for letter in copies:
                self._file(home, letter.filing)
            added += len(new)
            homes |= {digest: home.id for one in family.letters for digest in one.letter.kin}
        self._save({digest: key for digest, key in homes.items() if digest not in stored})
        return added

    def _open(self, letters: list[Letter]) -> dict[str, int]:
        """The threads that they refer to. Returns the digests that lead there."""
        digests = [digest for letter in letters for digest in letter.kin]
        kin = self._tx.all(_KIN, account=self._owner.id, digests=digests)
        stored = {row.digest: row.thread_id for row in kin}
        self._opened = {one.id: one for one in self._ledger.open_rows(stored.values())}
        self._ledger.expect([], [])
        held = self._tx.all(_HELD, threads=list(self._opened), ids=[one.id for one in letters])
        self._held = {(row.thread_id, row.federation_id) for row in held}
        return stored

    def _sift(self, family: Family) -> tuple[list[Staged], list[Letter]]:
        """A copy from another folder counts for filing, but a later import undoes nobody's."""
        new, copies = dict[str, Staged](), []
        for staged in family.letters:
            letter = staged.letter
            holders = {key for key in family.thread_ids if (key, letter.id) in self._held}
            if not holders and letter.id not in new:
                new[letter.id] = staged
            elif holders <= self._fresh:
                copies.append(letter)
        return list(new.values()), copies

    def _unite(self, stored: list[Conversation], new: list[Staged]) -> Conversation:
        """One thread for them all, with the subject of the message that began the conversation."""
        openers = [(one.is_reply, one.sent_at, one.subject) for one, _ in new]
        if len(stored) == 1 and all(is_reply for is_reply, *_ in openers):
            return stored[0]
        firsts = [(False, self._tx.scalar(_FIRST_SENT, thread=it.id), it.subject) for it in stored]
        *_, subject = min([*firsts, *openers], key=lambda opener: opener[:2])
        fitting = [one for one in stored if is_same_subject(one.subject, subject)]
        home = max(fitting, key=lambda one: one.arrivals) if fitting else self._start(subject)
        home.subject = subject
        if others := [one for one in stored if one is not home]:
            self._absorb(home, others)
        return home

    def _start(self, subject: str) -> Conversation:
        conversation = self._ledger.start(new_uuid(self._tx.now), IMPORTED, subject)
        self._fresh.add(conversation.id)
        return conversation

    def _absorb(self, home: Conversation, others: list[Conversation]) -> None:
        ids = select(messages.c.federation_id).where(messages.c.thread_id == home.id)
        taken = set(self._tx.execute(ids).scalars())
        for other in others:
            self._absorbed.append(Seat(other, self._ledger.views[other.id][self._owner.id]))
            for letter, files in reread(self._tx, self._absorbed[-1]):
                # Exports of two threads can hold different messages with one id.
                letter.id = new_uuid(self._tx.now) if letter.id in taken else letter.id
                taken.add(letter.id)
                self._add(home, letter, files)
        theirs = imported_ids.c.thread_id.in_([other.id for other in others])
        self._tx.execute(imported_ids.update().where(theirs).values(thread_id=home.id))

    def _save(self, homes: dict[str, int]) -> None:
        owner = {"account_id": self._owner.id}
        rows = [owner | {"digest": digest, "thread_id": key} for digest, key in homes.items()]
        self._tx.insert(imported_ids, rows)
        for conversation in self._changed.values():
            kind = "thread.updated" if conversation.id in self._opened else "thread.created"
            self._ledger.tell(self._owner.id, conversation, kind, notify=False)
        if self._absorbed:
            drop_seats(self._ledger, self._owner, self._absorbed)
        else:
            self._ledger.save()

    def _add(self, conversation: Conversation, letter: Letter, files: Sequence[File]) -> None:
        message = self._append(conversation, with_heading(letter, conversation.subject), files)
        self._count(self._file(conversation, letter.filing), conversation, letter, message)

    def _append(self, conversation: Conversation, letter: Letter, files: Sequence[File]) -> Message:
        recipients = _list_people(conversation.roster, letter)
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
            named = (self._labels.get(name.casefold()) for name in filing.labels)
            labels = in_order([*(view.labels or ()), *filter(None, named)])
            view.labels = labels[:MAX_LABELS_ON_A_THREAD] or None
        return view

    def _count(
        self, view: View, conversation: Conversation, letter: Letter, message: Message
    ) -> None:
        view.active_at = max(view.active_at, min(letter.sent_at, self._tx.now))
        view.take_in(conversation.summary)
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
