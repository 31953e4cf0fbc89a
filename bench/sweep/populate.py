"""Two years of a Domain's life, played through the product's own actions.

One account in 500 messages. The first has a tenth of the mail, and the others a long tail. Bodies
are short, about 25 words, so that a million take minutes to index.
"""

import asyncio
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate

from threadpost.accounts.create import create_account
from threadpost.accounts.passwords import hash_password
from threadpost.accounts.people import Person
from threadpost.accounts.schemas import NewAccount
from threadpost.accounts.sessions import Session
from threadpost.chat.folders import CHATS
from threadpost.chat.say import say_all
from threadpost.chat.start import start_chat
from threadpost.core.clock import DAY, HOUR, MINUTE, SECOND, rfc3339
from threadpost.core.database import Database
from threadpost.core.ids import new_uuid
from threadpost.core.transaction import Transaction
from threadpost.files.holds import File, reserve
from threadpost.files.stage import describe_file
from threadpost.files.store import BlobStore
from threadpost.mailbox.drafts.save import create_draft
from threadpost.mailbox.drafts.schemas import DraftFields
from threadpost.mailbox.schemas import MAX_BATCH, ThreadPatch
from threadpost.mailbox.search.index import index_some
from threadpost.mailbox.search.words import words_of
from threadpost.mailbox.update import update_threads
from threadpost.meetings.organize import create_meeting
from threadpost.meetings.schemas import NewMeeting
from threadpost.peers.inbound import Arrival
from threadpost.protocol.descriptor import VERSIONS
from threadpost.protocol.envelope import MailEnvelope
from threadpost.threads.receive import ThreadReceiver
from threadpost.threads.send import Send, send_all
from threadpost.threads.write import Content
from threadpost_worker import housekeeping

from . import cast
from .peers import deliver, pin_peer

MESSAGES_PER_ACCOUNT = 500
_THREADS_AT_ONCE = 500
_LENGTHS = {1: 45, 2: 22, 3: 14, 5: 11, 8: 6, 20: 2}
_FILINGS = [  # Of the mail that is over a month old, in percent.
    (66, ThreadPatch(unread=False, folder="archive")),
    (14, ThreadPatch(unread=False)),
    (3, ThreadPatch(folder="archive")),
    (1, ThreadPatch(unread=False, starred=True)),
    (1, ThreadPatch(unread=False, folder="trash")),
    (1, ThreadPatch(folder="spam")),
    *(
        (share, ThreadPatch(unread=False, folder="archive", labels=[label]))
        for share, label in zip((8, 3, 2, 0.9, 0.1), cast.LABELS, strict=True)
    ),
]


@dataclass(slots=True)
class _Thread:
    locals: list[Person]
    remotes: dict[str, str]
    """From address to name."""
    subject: str
    length: int
    id: str | None = None


def populate(db: Database, store: BlobStore, messages: int) -> None:
    life = _Life(db, store, messages)
    month_ago = life.today - 31 * DAY
    life.exchange_mail(round(0.9 * messages), until=month_ago)
    life.file_mail()
    life.exchange_mail(round(0.04 * messages), until=life.today - DAY)
    life.write_at_length(messages // 200)
    life.chat(messages - life.written)
    life.plan_and_draft()
    life.tidy()


class _Life:
    def __init__(self, db: Database, store: BlobStore, messages: int) -> None:
        self.db, self.dice, self.written = db, random.Random(messages), 0
        self.today = db.clock.now()
        self.now = self.today - 730 * DAY
        self.threads_of: dict[Person, list[str]] = defaultdict(list)
        numbers, secret = range(messages // MESSAGES_PER_ACCOUNT), hash_password(cast.PASSWORD)
        with self._transaction() as tx:
            new = [NewAccount(address=cast.address(one), name=cast.name(one)) for one in numbers]
            self.people = [create_account(tx, one, secret) for one in new]
            self.files = [self._make_file(tx, store, number) for number in numbers]
            self.peers = {name: pin_peer(tx, name) for name in cast.PEERS}
        tail = [1 / (10 + number) for number in numbers[1:]]
        self.shares = list(accumulate([sum(tail) / 9, *tail]))

    @contextmanager
    def _transaction(self) -> Iterator[Transaction]:
        with self.db.transaction() as tx:
            tx.now = self.now
            yield tx
            self.now = tx.now
            while index_some(tx):
                pass

    def _make_file(self, tx: Transaction, store: BlobStore, number: int) -> File:
        content = BytesIO(self.dice.randbytes(20_000))
        name = f"{cast.WORDS[number]}.pdf"
        file = reserve(tx, describe_file(content, name, "application/pdf", None, tx.now))
        store.put(file.key, content)
        return file

    def _someone(self) -> Person:
        return self.dice.choices(self.people, cum_weights=self.shares)[0]

    def _others(self, person: Person, count: int) -> list[Person]:
        return [one for one in self.dice.sample(self.people, count + 1) if one != person][:count]

    def _content(self) -> Content:
        body, roll = cast.prose(self.dice, self.dice.randint(10, 40)), self.dice.random()
        files = [self.dice.choice(self.files)] if roll > 0.96 else []
        return Content(body, f"<p>{body}</p>" if roll < 0.1 else None, files)

    def _imagine_thread(self) -> _Thread:
        dice, owner = self.dice, self._someone()
        circle = 5000 if owner == self.people[0] else 150
        numbers = [int(circle * dice.random() ** 2) for _ in range(dice.choice((1, 1, 1, 2, 3)))]
        remotes = {f"friend{n}@{cast.PEERS[n % len(cast.PEERS)]}": cast.name(n) for n in numbers}
        [length] = dice.choices(list(_LENGTHS), list(_LENGTHS.values()))
        others = self._others(owner, 1) if dice.random() < 0.15 else []
        return _Thread([owner, *others], remotes, cast.prose(dice, 4), length)

    def exchange_mail(self, messages: int, until: int) -> None:
        start, done = self.now, 0
        while done < messages:
            threads: list[_Thread] = []
            while done < messages and len(threads) < _THREADS_AT_ONCE:
                threads.append(self._imagine_thread())
                done += threads[-1].length
            with self._transaction() as tx:
                for turn in range(max(_LENGTHS)):
                    self._take_turn(tx, [thread for thread in threads if turn < thread.length])
                deliver(tx)
            for thread in threads:
                for person in thread.locals:
                    self.threads_of[person].append(str(thread.id))
            self.now = max(self.now, start + (until - start) * done // messages)
            print(f"\r{self.written} messages", end="", flush=True)

    def _take_turn(self, tx: Transaction, threads: list[_Thread]) -> None:
        """One more message on each. A quarter of them are written here."""
        ours, arrivals = [], []
        for thread in threads:
            tx.now += SECOND
            if self.dice.random() < 0.25:
                ours.append(thread)
            else:
                arrivals.append(self._arrival(thread, tx.now))
        receiver = ThreadReceiver(tx, arrivals)
        for arrival in arrivals:
            tx.now = arrival.envelope.message.sent_at
            receiver.receive(arrival)
        receiver.save()
        tx.now += len(threads) * SECOND
        for thread, sent in zip(ours, send_all(tx, list(map(self._send, ours))), strict=True):
            thread.id = sent.thread_id
        self.written += len(threads)

    def _send(self, thread: _Thread) -> Send:
        author, *others = thread.locals
        to = [*(one.address for one in others), *thread.remotes]
        return Send(author, self._content(), (), thread.id, to, thread.subject)

    def _arrival(self, thread: _Thread, now: int) -> Arrival[MailEnvelope]:
        sender, name = self.dice.choice(list(thread.remotes.items()))
        origin, readers = sender.partition("@")[2], [one.address for one in thread.locals]
        body, html, files = self._content()
        wire = {"federation_id": thread.id or new_uuid(now), "subject": thread.subject}
        wire |= {"members": [*readers, *thread.remotes], "in_reply_to": thread.id}
        message = {"federation_id": new_uuid(now), "body": body, "sent_at": rfc3339(now)}
        envelope = MailEnvelope.model_validate(
            {"version": VERSIONS[0], "envelope_id": new_uuid(now), "origin_domain": origin}
            | {"origin_sent_at": rfc3339(now), "recipients": readers, "thread": wire}
            | {"message": message | {"sender_email": sender, "sender_name": name}}
        )
        thread.id = envelope.thread.federation_id
        return Arrival(self.peers[origin], envelope, [html], files)

    def file_mail(self) -> None:
        weights = [weight for weight, _ in _FILINGS]
        for person, thread_ids in self.threads_of.items():
            piles = defaultdict(list)
            fates = self.dice.choices(range(len(_FILINGS)), weights, k=len(thread_ids))
            for thread_id, fate in zip(thread_ids, fates, strict=True):
                piles[fate].append(thread_id)
            with self._transaction() as tx:
                for fate, ids in piles.items():
                    for start in range(0, len(ids), MAX_BATCH):
                        update_threads(tx, person, ids[start:][:MAX_BATCH], _FILINGS[fate][1])

    def write_at_length(self, length: int) -> None:
        pair = self.people[:2]
        thread = _Thread(pair, {f"friend0@{cast.PEERS[0]}": cast.name(0)}, cast.LONG, length)
        with self._transaction() as tx:
            thread.id = send_all(tx, [self._send(thread)])[0].thread_id
            send_all(tx, [self._send(thread) for _ in range(length - 1)])
            deliver(tx)
            chat = start_chat(tx, pair[0], [pair[1].address], cast.LONG).conversation
            self._say(tx, [(pair[turn % 2], chat.federation_id) for turn in range(length)])
        self.written += length

    def chat(self, messages: int) -> None:
        """Each account starts one chat, and the first a tenth as many as all of them."""
        starters = [*self.people, *self.people[:1] * (len(self.people) // 10)]
        for place, person in enumerate(starters):
            others = self._others(person, self.dice.choice((1, 1, 3)))
            name = cast.prose(self.dice, 2) if len(others) > 1 else None
            with self._transaction() as tx:
                chat = start_chat(tx, person, [one.address for one in others], name).conversation
                count = len(range(place, messages, len(starters)))
                speakers = [person, *self.dice.choices([person, *others], k=count - 1)]
                self._say(tx, [(speaker, chat.federation_id) for speaker in speakers])

    def _say(self, tx: Transaction, lines: list[tuple[Person, str]]) -> None:
        words = (Content(cast.prose(self.dice, 8)) for _ in lines)
        say_all(tx, [Send(who, next(words), (), chat, kinds=CHATS) for who, chat in lines])
        tx.now += 10 * SECOND
        self.written += len(lines)

    def plan_and_draft(self) -> None:
        """Meetings from a year ago to a month ahead, of which one in 20 is weekly."""
        dice = self.dice
        with self._transaction() as tx:
            for person in (self._someone() for _ in range(3 * len(self.people))):
                start = (self.today // HOUR + dice.randint(-365 * 24, 30 * 24)) * HOUR
                meeting = {"start": rfc3339(start), "end": rfc3339(start + 30 * MINUTE)}
                meeting |= {"attendees": [one.address for one in self._others(person, 2)]}
                if dice.random() < 0.05:
                    meeting |= {"repeat": {"frequency": "weekly", "count": 26}}
                create_meeting(tx, person, NewMeeting(title=cast.prose(dice, 3), **meeting))
            for person in (self._someone() for _ in self.people):
                draft = DraftFields(subject=cast.prose(dice, 4), body=cast.prose(dice, 25))
                create_draft(tx, Session(0, person, b"", None), draft)

    def tidy(self) -> None:
        """What the worker would have done by now."""
        with self._transaction() as tx:
            is_more = words_of(tx).compact(tx, is_first_step=True)
            while is_more:
                is_more = words_of(tx).compact(tx, is_first_step=False)

        async def keep_house() -> None:
            async with self.db.running():
                await housekeeping.sweep(self.db)

        asyncio.run(keep_house())
        print(f"\r{self.written} messages")
