import random

import pytest
from sqlalchemy import func, literal, select, text

from tests.support.machine import eventually
from tests.support.person import problem
from threadpost.mailbox.search import matches
from threadpost.mailbox.search.ids import choose_ids, first_id_at
from threadpost.mailbox.search.index import is_behind, rebuild_index
from threadpost.mailbox.search.marks import reader_mark
from threadpost.mailbox.search.query import Phrase
from threadpost.mailbox.search.tables import entries
from threadpost.mailbox.search.words import words_of
from threadpost.threads.conversation import MAIL


def found(person, q, **query):
    return [thread["id"] for thread in person.items("/threads", q=q, **query)]


def subjects(person, q, **query):
    return " ".join(thread["subject"] for thread in person.items("/threads", q=q, **query))


def test_every_operator(a, alice, ann):
    zoe = a.person("zoe", name="Zoë Ångström")
    plan = alice.upload("Floor plan_v2.PDF", b"%PDF")["id"]
    first = alice.write(ann, subject="one", body="The red kite flies.", attachments=[plan])
    second = zoe.write(ann, alice, subject="two", body="A kite, red as one rose.")
    third = ann.write(zoe, subject="three", body="Blue heron.")
    ann.patch(first, unread=False, starred=True)
    ann.patch(second, folder="archive")
    ann.patch(third, muted=True)
    expected = {
        "kite": "two one",
        "KITE Red": "two one",
        "kit": "",
        "kit*": "two one",
        '"red kite"': "one",
        "“red kite”": "one",
        '"red kite': "one",
        'kite -"red kite"': "two",
        "-kite": "three",
        "heron OR rose": "three two",
        "kite rose OR heron": "two",
        "(kite rose) OR heron": "three two",
        "heron OR -rose": "three one",
        "-(kite rose)": "three one",
        "one": "two one",
        "subject:one": "one",
        "Subject: (one OR three)": "three one",
        "angstrom": "three two",
        "from:zoe": "two",
        "from:ZOE@a.test": "two",
        'from:"Zoë Ångström"': "two",
        "to:zoe@a.test": "three",
        "to:alice": "two",
        "from:me": "three",
        "to:me -from:alice": "two",
        "has:attachment": "one",
        "-has:attachment": "three two",
        "filename:pdf": "one",
        "filename:plan_v2.pdf": "one",
        "filename:kite": "",
        "floor": "one",
        "is:unread": "two",
        "is:read": "three one",
        "is:starred OR heron": "three one",
        "is:muted": "three",
        "-(is:starred OR heron)": "two",
        "in:archive": "two",
        "in:Sent": "three",
        "kite -in:archive": "one",
        "in:nowhere": "",
        "after:2020/1/1 kite": "two one",
        "before:2020-01-01": "",
        "before:2020-01-01 OR heron": "three",
        "before:2999-12-31": "three two one",
    }
    assert {q: subjects(ann, q) for q in expected} == expected


def test_trash_and_spam_are_searched_only_when_named(alice, ann):
    for folder in ("inbox", "trash", "spam"):
        ann.patch(alice.write(ann, subject=folder, body="kite"), folder=folder)
    assert subjects(ann, "kite") == "inbox"
    assert subjects(ann, "kite -in:archive") == "inbox"
    assert subjects(ann, "kite in:trash") == subjects(ann, "kite", folder="trash") == "trash"
    assert subjects(ann, "kite in:anywhere") == "spam trash inbox"


@pytest.mark.parametrize("words", ["", " from:alice"], ids=["as a list", "through the index"])
def test_how_threads_are_filed_is_found_the_same_every_way(alice, ann, monkeypatch, words):
    monkeypatch.setattr(matches, "_SMALL_MAILBOX", 0)
    one, two, three, four = (alice.write(ann, subject=name) for name in "1234")
    alice.reply(one, "Later")
    for thread in (one, two, three):
        ann.patch(thread, starred=True, labels=["Caf\u00e9 2027"] * (thread != two))
    ann.patch(three, folder="trash")
    ann.patch(two, unread=False)
    ann.patch(four, folder="archive")
    alice.patch(four, starred=True)
    ann.leave(two)
    alice.reply(two, "Unseen")
    expected = {
        "is:starred": [one, two],
        "is:starred in:anywhere": [one, three, two],
        "is:starred is:read": [two],
        "is:starred before:2020-01-01": [],
        "in:trash": [three],
        "in:inbox -is:starred": [],
        "in:inbox OR in:trash is:unread": [one, three],
        "is:unread": [one, four],
        "is:unread in:anywhere": [one, four, three],
        "in:sent OR label:none": [],
        'label:"CAFE\u0301  2027"': [one],
        "label:none": [],
    }
    assert {q: found(ann, q + words, limit=1) for q in expected} == expected


def test_every_script(alice, ann):
    texts = {
        "バッタと鈴虫": ["鈴虫", "鈴", "虫", "バッタ", "ﾊﾞｯﾀ", "タと鈴", '"と鈴虫"'],
        "明天在北京开会，3点见": ["北京", "北京 开会", "3点"],
        "내일 서울에서 만나요": ["서울", '"내일 서울"'],
        "ฉันรักภาษาไทยมาก": ["ภาษา"],
        "Cafe\u0301 in der Straße, Łódź": ["café", "CAFE", "strasse", "lodz"],
        "ΟΔΌΣ Привет İstanbul": ["οδος", "привет", "istanbul"],
        "مَرْحَبًا שָׁלוֹם": ["مرحبا", "שלום"],
        "हिन्दी किताब": ["किताब"],
        "ＦＵＬＬ ﬁne co\u00adoperate Acme™ done🎉": ["full", "fine", "cooperate", "acme", "🎉"],
    }
    for body, queries in texts.items():
        thread = alice.write(ann, body=body)
        assert {q: found(ann, q) for q in queries} == {q: [thread] for q in queries}
    assert [q for q in ("虫鈴", "ハッタ", "鈴と", "कताब", "北开") if found(ann, q)] == []


def test_html_is_found_by_what_it_shows(alice, ann):
    html = '<p title="a>hidden">Un<b>believ</b>able</p><p>fish &amp; cr&egrave;me</p>'
    thread = alice.write(ann, body="", body_html=html)
    assert found(ann, '"unbelievable fish creme"') == [thread]
    assert found(ann, "hidden OR amp OR title") == []


def test_the_end_of_the_longest_message_is_found(alice, ann):
    words = " ".join(f"w{number:x}" for number in range(140_000))
    long_word = "z" * 3000
    many = alice.write(ann, body=f"{words} last words")
    long = alice.write(ann, body=f"{long_word} kite")
    assert found(ann, '"last words" w1') == [many]
    assert found(ann, "kite") == found(ann, f"{long_word[:1500]}*") == [long]
    assert found(ann, '"words last"') == []


def test_nul_separates_words(alice, ann):
    thread = alice.write(ann, subject="red\0kite", body="blue\0heron")
    assert found(ann, "red\0kite heron") == [thread]
    assert found(ann, "label:\0 OR in:\0") == []


def test_whatever_is_typed_is_a_search(alice, ann):
    alice.write(ann)
    pieces = [*"\"()-*:'\\%_^+&|!{}§\0é鈴 ", " ", " ", " OR ", " AND ", " NOT ", "NEAR(", "due"]
    pieces += ["from:", "to:me", "in:", "label:", "is:unread", "has:", "before:", "2027", "/1"]
    chance = random.Random(5)
    typed = ["".join(chance.choices(pieces, k=chance.randint(1, 14))) for _ in range(250)]
    typed += ['"', "-(a OR " * 250, "a " * 999, "-in:a " * 330, "is:read OR a " * 150]
    typed += ["-(b -a* OR -" * 160, "a* " * 600]
    typed += ["in:a OR " * 240, "-a OR " * 330, "before:9999-12-31", "after:0001-01-01T00:00+23:00"]
    for q in typed:
        assert ann.http.get("/threads", params={"q": q}).status_code == 200, q


def test_pages_show_each_thread_once_by_its_newest_match(alice, ann):
    threads = [alice.write(ann, body="kite") for _ in range(5)]
    for _ in range(12):
        alice.reply(threads[1], "kite")
    alice.reply(threads[0], "heron")
    expected = [threads[place] for place in (1, 4, 3, 2, 0)]
    assert found(ann, "kite", limit=1) == found(ann, "kite", limit=2) == expected
    bad_cursor = ann.http.get("/threads", params={"q": "kite", "cursor": "x"})
    assert problem(bad_cursor) == (422, "invalid_cursor", "cursor")


def test_each_person_finds_what_they_may_read(a, alice, ann):
    zoe = a.person("zoe")
    thread = alice.write(ann, body="kite")
    assert (found(ann, "kite"), found(zoe, "kite"), found(zoe, "-heron")) == ([thread], [], [])
    ann.leave(thread)
    alice.invite(thread, zoe)
    alice.reply(thread, "heron")
    assert found(zoe, "kite") == found(zoe, "heron") == found(ann, "kite") == [thread]
    assert found(ann, "heron OR zoe") == []
    alice.invite(thread, ann)
    assert found(ann, "heron") == [thread]


def test_a_newcomer_on_another_domain_finds_the_history(alice, ann, bob):
    thread = alice.write(ann, body="kite")
    alice.invite(thread, bob)
    eventually(lambda: found(bob, "kite from:alice") == [thread])


@pytest.mark.parametrize("worker", [True, False])
def test_a_rebuilt_index_finds_the_same(a, alice, ann, worker):
    threads = [alice.write(ann, body="kite") for _ in range(3)]
    assert found(ann, "kite") == threads[::-1]
    a.restart(worker=worker)
    with a.db.transaction() as tx:
        rebuild_index(tx)
    assert found(ann, "kite") == threads[::-1]


def test_the_worker_indexes_unasked(a, alice, ann):
    alice.write(ann)

    def is_indexed():
        with a.db.snapshot() as tx:
            return not is_behind(tx) and tx.scalar(select(func.count()).select_from(entries)) == 1

    eventually(is_indexed)


def test_labels_and_the_other_lists_narrow_a_search(alice, ann):
    first, second = (alice.write(ann, subject=name, body="kite") for name in ("one", "two"))
    ann.patch(first, labels=["Tax 2027"])
    ann.patch(second, starred=True)
    assert subjects(ann, 'label:"tax 2027"') == subjects(ann, "kite", label="TAX 2027") == "one"
    assert subjects(ann, '-label:"Tax 2027"') == subjects(ann, "kite", folder="starred") == "two"
    assert subjects(ann, "label:tax OR in:snoozed") == ""


def test_erased_content_leaves_the_index(network, a, alice, ann):
    kept, erased = alice.write(ann, body="kite"), alice.write(ann, body="kite heron")
    assert found(alice, "heron") == [erased]
    alice.call("DELETE", f"/threads/{erased}")
    assert (found(alice, "kite"), found(ann, "heron")) == ([kept], [erased])
    ann.call("DELETE", f"/threads/{erased}")
    assert found(ann, "kite") == [kept]
    with a.db.snapshot() as tx:
        words, kite = words_of(tx), [Phrase(("kite",))]
        holding = words.match(literal(words.express(reader_mark(ann.account.id, MAIL), kite)), kite)
        assert len(tx.all(select(words.id).where(holding))) == 1
        assert tx.scalar(select(func.count()).select_from(entries)) == 1

    def holds_the_word():
        stored = "SELECT text FROM search_words WHERE text LIKE '%heron%'"
        if a.db.backend.is_embedded:  # which stores the h of "harbour" only once
            stored = "SELECT id FROM search_words_data WHERE instr(block, CAST('eron' AS BLOB))"
        with a.db.snapshot() as tx:
            return bool(tx.all(text(stored)))

    assert holds_the_word() == a.db.backend.is_embedded
    network.pass_time(days=1)
    eventually(lambda: not holds_the_word())
    assert found(ann, "kite") == [kept]


def test_messages_of_one_moment_get_ids_of_their_own_close_to_it(a):
    with a.db.snapshot() as tx:
        ids = choose_ids(tx, [1000] * 500 + [1001, 5000])
    assert len(set(ids)) == 502 and max(ids) == ids[-1] and min(ids) == first_id_at(1000)
