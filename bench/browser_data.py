"""The Domain that the client is timed on: one busy person's mail, chats and calendar."""

import json
import random
from contextlib import closing
from datetime import date, datetime, time, timedelta

from bench.agenda import fill_calendar
from tests.support.installation import Installation
from threadpost.accounts.create import create_account
from threadpost.accounts.schemas import NewAccount
from threadpost.accounts.sessions import start_session
from threadpost.chat.say import say_all
from threadpost.chat.start import start_chat
from threadpost.core.database import Database
from threadpost.core.settings import read_settings
from threadpost.mailbox.search.index import index_some
from threadpost.threads.conversation import CHAT
from threadpost.threads.send import Send, send_all
from threadpost.threads.write import Content

MESSAGES_IN_A_THREAD, THREADS_IN_A_COMMIT = 5, 500
LONG, CHATS, MEETINGS = 5000, 200, 5000
WORDS = ["harbour", "permit", "berth", "tide", "survey", "invoice", "agenda", "budget", "crew"]
_chance = random.Random(1)


def prepare(folder, messages):
    """Gives the reader's token and the long thread's id. A folder that was filled is left as is."""
    facts = folder / f"{messages}-messages.json"
    if not facts.exists():
        Installation(folder).run("init", "bench.test")
        unlimited = {"domain": "bench.test", "send_rate_per_day": 0}
        with closing(Database(read_settings(folder, unlimited))) as db:
            facts.write_text(json.dumps(_fill(db, messages)))
    return json.loads(facts.read_text())


def _fill(db, messages):
    with db.transaction() as tx:
        people = [NewAccount(address=f"p{n}@bench.test", name=f"Person {n}") for n in range(21)]
        reader, *writers = (create_account(tx, person, None) for person in people)
        token = start_session(tx, reader.id).token
    with db.transaction() as tx:
        long_thread = _write_long_thread(tx, reader, writers)
        _chat(tx, reader, writers)
        a_year_ago = datetime.combine(date.today() - timedelta(days=365), time())
        fill_calendar(tx, reader, writers[:3], MEETINGS, a_year_ago)
    _fill_mailbox(db, reader, writers, messages // MESSAGES_IN_A_THREAD)
    with db.transaction() as tx:
        while index_some(tx):  # or the server would be indexing while it is timed
            pass
    return {"token": token, "long_thread": long_thread}


def _text(words):
    return Content(" ".join(_chance.choices(WORDS, k=words)))


def _fill_mailbox(db, reader, writers, threads):
    def send(number, **where):
        return Send(writers[number % len(writers)], _text(120), **where)

    for first in range(0, threads, THREADS_IN_A_COMMIT):
        numbers = range(first, min(threads, first + THREADS_IN_A_COMMIT))
        with db.transaction() as tx:
            sent = send_all(
                tx, [send(n, to=[reader.address], subject=f"Item {n}") for n in numbers]
            )
        with db.transaction() as tx:
            started = list(zip(numbers, sent, strict=True)) * (MESSAGES_IN_A_THREAD - 1)
            send_all(tx, [send(n, thread_id=message.thread_id) for n, message in started])


def _write_long_thread(tx, reader, writers):
    to = [person.address for person in (reader, *writers[1:])]
    [first] = send_all(tx, [Send(writers[0], _text(120), to=to, subject="The long thread")])
    authors = _chance.choices(writers, k=LONG - 1)
    send_all(tx, [Send(author, _text(120), thread_id=first.thread_id) for author in authors])
    return first.thread_id


def _chat(tx, reader, writers):
    """The last chat, which is listed first, is long."""
    for number in range(1, CHATS + 1):
        writer = writers[number % len(writers)]
        chat, _ = start_chat(tx, writer, [reader.address], f"Group {number}")
        where = {"thread_id": chat.federation_id, "kinds": (CHAT,)}
        lines = range(LONG if number == CHATS else 5)
        say_all(tx, [Send(writer, _text(12), **where) for _ in lines])
