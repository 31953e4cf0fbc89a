"""A large mailbox is searched by short cuts. They must find what reading every message would."""

import random

import pytest

from tests.support.chats import say, start
from threadpost.mailbox.search import matches, prefixes, tsvector

WORDS = ["kite", "kites", "kitten", "heron", "rose"]


@pytest.fixture(autouse=True)
def _every_mailbox_is_large(monkeypatch):
    monkeypatch.setattr(matches, "_SMALL_MAILBOX", 0)
    monkeypatch.setattr(matches, "_WORTH_A_WINDOW", 0)
    monkeypatch.setattr(matches, "_SMALLEST_WINDOW", 0)
    # Small enough for a few messages to be read in several goes, and to span many eras.
    tiny = {"_FIRST_READ": 3, "_BYTES_PER_READ_MESSAGE": 100, "_WORTH_A_TRIP": 0, "_ERA": 1 << 29}
    for name, value in (tiny | {"_SCARCE_WORD": 2, "_SCARCE_PREFIX": 2}).items():
        monkeypatch.setattr(tsvector, name, value)


def found(person, q, limit=1):
    return [thread["id"] for thread in person.items("/threads", q=q, limit=limit)]


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_what_reading_every_message_would(network, a, alice, ann, seed):
    chance, pest, said = random.Random(seed), a.person("pest"), []
    threads = []
    for _ in range(120):
        network.pass_time(minutes=chance.choice([1, 1, 200, 200, 600]))
        body = " ".join(chance.choices(WORDS, k=2))
        if not threads or chance.random() < 0.4:
            threads.append(thread := alice.write(ann, pest, body=body))
        else:
            thread = chance.choice(threads)
            chance.choice([alice, pest]).reply(thread, body)
        said.append((thread, body))
        if len(said) == 40:
            ann.call("POST", "/blocks", {"sender": pest.address})
    filed = {}
    for thread in threads:
        folder = chance.choice(["inbox", "archive", "archive", "trash"])
        filed[thread] = {folder, *chance.sample(["work", "starred", "", ""], 2)}
        labels = ["Work"] * ("work" in filed[thread])
        ann.patch(thread, folder=folder, labels=labels, starred="starred" in filed[thread])
    filings = {
        "": lambda has: "trash" not in has,
        "in:anywhere": lambda has: True,
        "in:inbox": lambda has: "inbox" in has,
        "label:work": lambda has: "work" in has and "trash" not in has,
        "label:work is:starred in:archive": lambda has: has >= {"work", "starred", "archive"},
        "-label:work in:trash": lambda has: "work" not in has and "trash" in has,
    }
    texts = {"kite": "kite ", "kit*": "kit", "heron ro*": None, "heron-kit*": "heron kit"}
    for filing, is_filed in filings.items():
        for text, piece in texts.items():
            pieces = [piece] if piece else ["heron", "rose"]
            hits = [one for one, body in said[::-1] if all(part in f"{body} " for part in pieces)]
            expected = [one for one in dict.fromkeys(hits) if is_filed(filed[one])]
            assert found(ann, f"{filing} {text}", chance.randint(1, 3)) == expected, (filing, text)


def test_a_late_message_that_did_not_raise_its_thread_is_found(network, a, alice, ann):
    pest = a.person("pest")
    oldest = alice.write(ann, pest)
    ann.call("POST", "/blocks", {"sender": pest.address})
    for _ in range(20):
        network.pass_time(hours=5)
        alice.write(ann)
    network.pass_time(hours=5)
    pest.reply(oldest, "kite")
    newest = alice.write(ann, body="kite")
    for _ in range(30):
        alice.reply(newest, "kite")
    assert found(ann, "kite") == [newest, oldest]


def test_a_prefix_of_many_or_very_long_words_finds_them_all(alice, ann, monkeypatch):
    monkeypatch.setattr(prefixes, "_MOST_WORDS", 4)
    bodies = [*(f"kite{number}" for number in range(6)), "heron" + "ж" * 20_000, "herons"]
    threads = [alice.write(ann, body=body) for body in bodies]
    assert found(ann, "kit*") == threads[5::-1]
    assert found(ann, "her*") == found(ann, "-kit*") == threads[:5:-1]
    assert found(ann, "heronж*") == found(ann, "her* h* hero* heronжж*") == [threads[6]]


def test_chats_are_found_past_a_long_one_and_only_as_far_as_they_were_seen(network, a, alice, ann):
    chats = [start(alice, ann, name=f"Chat {number}") for number in range(12)]
    for chat in chats:
        network.pass_time(hours=5)
        say(alice, chat, "kite")
    ann.call("DELETE", f"/chats/{chats[3]}")
    ann.call("DELETE", f"/chats/{chats[0]}/members/{ann.address}")
    network.pass_time(hours=5)
    alice.write(ann, body="kite")
    for chat in [chats[0], *[chats[5]] * 30]:
        say(alice, chat, "kite")

    expected = list(dict.fromkeys([chats[5], *chats[::-1]]))
    assert [chat["id"] for chat in ann.items("/chats", q="kite", limit=1)] == expected
    ann.write(alice, body="kite")
    network.pass_time(hours=5)
    for _ in range(9):
        say(alice, chats[5], "kite")
    assert ann.items("/chats", q="kite in:sent", limit=1) == []
