from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.support.installation import Installation
from tests.support.letters import SEPARATOR, WITH_FILES, letter, mbox
from tests.support.machine import eventually
from tests.support.person import problem
from threadpost.mailbox.search import matches


def by_subject(person):
    return {one["subject"]: one for one in person.items("/threads", q="in:anywhere")}


def first_messages(person):
    return {name: person.messages(one["id"])[0] for name, one in by_subject(person).items()}


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_an_untidy_mbox_is_imported_whole(alice, bring, line_end):
    mail = mbox(
        letter(1, body=">From here\n>>From there\n\nFrom now until 10:30 we rest."),
        letter(2, Date=None),
        letter(3, Date="4 Jan 99 09:30 EST"),
        letter(4, Message_ID=None),
        b"\x89PNG, and no mail at all\n",
        letter(5, "Content-Type: text/plain; charset=us-ascii", body="Grüße"),
        letter(6, "Content-Type: text/plain; charset=utf-8", body="Grüße €".encode("cp1252")),
        letter(7, "To: zoe@old.test", From="=?iso-8859-1?q?J=F8rn?= <Jorn@Old.test>"),
        letter(8, Subject="=?utf-8?b?6Yi06Jmr?=\n =?utf-8?q?_song?="),
        WITH_FILES,
    ).replace(b"\n", line_end)
    added, [complaint] = bring(alice, mail)
    assert added == 9 and "message 5: it has no From" in complaint
    read = first_messages(alice)
    assert read["Letter 1"]["body"] == "From here\n>From there\n\nFrom now until 10:30 we rest."
    assert read["Letter 2"]["sent_at"] == "2021-01-04T09:30:00.000Z"
    assert read["Letter 3"]["sent_at"] == "1999-01-04T14:30:00.000Z"
    assert (read["Letter 5"]["body"], read["Letter 6"]["body"]) == ("Grüße", "Grüße €")
    assert read["Letter 7"]["sender"] == {"address": "jorn@old.test", "name": "Jørn"}
    assert {"alice@a.test", "zoe@old.test"} < set(alice.members(read["Letter 7"]["thread_id"]))
    assert "鈴虫 song" in read
    rich = read["Letter 9"]
    assert (rich["body"], rich["body_html"].strip()) == (
        "Crème brûlée",
        "<p>Crème <b>brûlée</b></p>",
    )
    assert [one["name"] for one in rich["attachments"]] == ["報告.pdf", "menü.txt", "message.eml"]
    assert alice.http.get(f"/attachments/{rich['attachments'][0]['id']}").content == b"%PDF"
    assert len(alice.items("/threads", q="creme filename:報告 before:2021-01-05")) == 1
    assert bring(alice, mail)[0] == 0


def test_gmail_labels_become_folders_marks_and_labels(alice, bring):
    labels = ["Inbox,Unread", 'Archived,Starred,"Tax, 2020",=?utf-8?q?B=C3=BCro?=', "Spam", "Sent"]
    bring(alice, mbox(*(letter(n, f"X-Gmail-Labels: {one}") for n, one in enumerate(labels))))
    threads = [one for _, one in sorted(by_subject(alice).items())]
    assert [(one["folder"], one["unread"], one["starred"], one["labels"]) for one in threads] == [
        ("inbox", True, False, []),
        ("archive", False, True, ["Büro", "Tax, 2020"]),
        ("spam", False, False, []),
        ("archive", False, False, []),
    ]
    assert [one["subject"] for one in alice.threads("sent")] == ["Letter 3"]


def test_a_maildir_keeps_its_folders_and_flags(alice, bring, tmp_path):
    files = {
        "cur/1:2,FS": letter(1),
        ".Work.Tax/cur/1:2,S": letter(1),
        "new/2": letter(2),
        ".Trash/cur/3:2,S": letter(3),
        "tmp/4": letter(4),
    }
    for name, content in files.items():
        (tmp_path / "Maildir" / name).parent.mkdir(parents=True)
        (tmp_path / "Maildir" / name).write_bytes(content)
    assert bring(alice, tmp_path / "Maildir") == (3, [])
    threads = [one for _, one in sorted(by_subject(alice).items())]
    assert [(one["folder"], one["unread"], one["starred"], one["labels"]) for one in threads] == [
        ("inbox", False, True, ["Work/Tax"]),
        ("inbox", True, False, []),
        ("trash", False, False, []),
    ]
    alice.patch(threads[0]["id"], folder="archive")
    assert bring(alice, tmp_path / "Maildir") == (0, [])
    assert alice.thread(threads[0]["id"])["folder"] == "archive"


def test_replies_are_threaded_in_any_order_and_stay_private(a, alice, ann, bring):
    references = "References: <0@old.test>\n <1@old.test>"
    bring(alice, letter(2, references, body="third", Subject="Re: Letter 0"))
    replies = letter(1, "In-Reply-To: <0@old.test>", body="second", Subject="Re: Letter 0")
    bring(alice, mbox(replies, letter(0, body="first", To=f"{ann.address}, far@b.test")))
    [thread] = alice.threads()
    assert thread["subject"] == "Letter 0"
    assert alice.bodies(thread["id"]) == ["first", "second", "third"]
    reply = alice.http.post(f"/threads/{thread['id']}/messages", json={"body": "No."})
    assert problem(reply)[:2] == (403, "not_a_member")
    assert ann.items("/threads", q="first") == a.admin.get("/envelopes").json()["items"] == []
    assert [one["name"] for one in alice.items("/contacts", q="olg")] == ["Olga"]


def test_a_deleted_thread_can_be_imported_again(alice, bring):
    bring(alice, WITH_FILES)
    alice.call("DELETE", f"/threads/{alice.threads()[0]['id']}")
    assert by_subject(alice) == {}
    assert bring(alice, WITH_FILES) == (1, [])
    assert len(alice.items("/threads", q="creme")) == 1


def test_text_too_long_to_show_is_kept_as_a_file(alice, bring):
    text = "long line\n" * 110_000 + "end"
    bring(alice, letter(1, body=text))
    [file] = first_messages(alice)["Letter 1"]["attachments"]
    assert alice.http.get(f"/attachments/{file['id']}").text == text


def test_the_command_can_be_killed_and_run_again_beside_the_server(a, alice, ann, tmp_path):
    path = tmp_path / "old.mbox"
    path.write_bytes(mbox(*map(letter, range(1500))) + SEPARATOR + b"rubbish\n")
    with Installation.of(a) as site:
        importing = site.spawn("import", "Alice@a.test", path)
        eventually(lambda: alice.counts()["inbox"][0], 180)
        ann.write(alice)
        importing.kill()
        done = site.attempt("import", alice.address, path)
        assert done.returncode == 1 and f"Skipped {path}, message 1501" in done.stderr
        assert "No such file" in site.failure("import", alice.address, tmp_path / "absent")
        assert "nobody@a.test" in site.failure("import", "nobody@a.test", path)
    assert alice.counts()["inbox"][0] == 1501
    assert len(alice.items("/threads", q="hello", limit=200)) == 1500


@pytest.mark.parametrize("order", ["0123", "3 2 1 0", "1 3 0 2", "2 31 0"])
def test_a_reply_keeps_a_subject_of_its_own(alice, bring, order):
    root, html = "References: <0@old.test>", "Content-Type: text/html"
    letters = [
        letter(0, Subject="[crew] Kites", body="first"),
        letter(1, root, Subject="[crew] AW: Re[2]: kites", body="second"),
        letter(2, root, html, Subject="Re: Herons <b>", body="<p>third</p>"),
        letter(3, root, Subject="Re: Roses", body="fourth"),
    ]
    for some in order.split():
        bring(alice, mbox(*(letters[int(number)] for number in some)))
    [thread] = alice.threads()
    messages = alice.messages(thread["id"])
    assert thread["subject"] == "[crew] Kites"
    assert [one["body"].split() for one in messages] == [
        ["first"],
        ["second"],
        ["[Subject:", "Herons", "<b>]", "third"],
        ["[Subject:", "Roses]", "fourth"],
    ]
    assert messages[2]["body_html"].startswith("<p>[Subject: Herons &lt;b&gt;]</p><p>third")
    assert len(alice.items("/threads", q="roses")) == 1
    assert bring(alice, mbox(*letters)) == (0, [])


@pytest.mark.parametrize("at_once", [True, False])
def test_a_late_message_joins_the_threads_that_it_links(alice, bring, at_once):
    first = WITH_FILES.replace(b"Letter 9", b"Kites").replace(b"To:", b"Status: RO\nTo:")
    last = letter(
        11,
        *("In-Reply-To: <10@old.test>", "X-Gmail-Labels: Sky,Starred,Unread"),
        Subject="Re: Kites",
        To="zoe@old.test",
        body="last",
    )
    middle = letter(10, "In-Reply-To: <9@old.test>", "Status: RO", Subject="Re: Kites", body="mid")
    later = letter(12, "In-Reply-To: <11@old.test>", Subject="Re: Kites", body="later")
    if not at_once:
        bring(alice, mbox(first, last))
        assert len(alice.items("/threads", q="subject:kites")) == 2
    assert bring(alice, mbox(first, last, middle)) == (3 if at_once else 1, [])
    assert bring(alice, mbox(later, last)) == (1, [])
    [thread] = alice.items("/threads", q="in:anywhere")
    messages = alice.messages(thread["id"])
    assert [one["body"] for one in messages] == ["Crème brûlée", "mid", "last", "later"]
    assert (thread["folder"], thread["starred"], thread["labels"]) == ("inbox", True, ["Sky"])
    assert thread["unread"] and [one["unread"] for one in messages][::2] == [False, True]
    assert alice.http.get(f"/attachments/{messages[0]['attachments'][0]['id']}").content == b"%PDF"
    for q in ("creme", "last to:zoe", "mid"):
        assert alice.items("/threads", q=q) == [thread]


@pytest.mark.parametrize("snoozed", ["Letter 9", "Letter 11"])
def test_joining_threads_never_leaves_a_snoozed_one_in_the_archive(network, alice, bring, snoozed):
    bring(alice, mbox(letter(9), letter(11, "In-Reply-To: <10@old.test>")))
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).isoformat()
    for subject, thread in by_subject(alice).items():
        patch = {"snoozed_until": tomorrow} if subject == snoozed else {"folder": "archive"}
        alice.call("PATCH", f"/threads/{thread['id']}", patch)

    bring(alice, mbox(letter(10, "In-Reply-To: <9@old.test>", "X-Gmail-Labels: Archived")))
    network.pass_time(days=2)

    eventually(lambda: [one["message_count"] for one in alice.threads("inbox")] == [3])


def test_mail_is_imported_without_the_labels_that_there_is_no_room_for(alice, bring):
    def labelled(number):
        names = ",".join(f"Tag {100 * number + place:04}" for place in range(100))
        return letter(number, f"X-Gmail-Labels: tag 0000,{names}")

    added, complaints = bring(alice, mbox(*map(labelled, range(11)), letter(11)))
    assert (added, len(alice.items("/labels", limit=200))) == (12, 1000)
    assert complaints[-1] == "the label Tag 1098: an account has 1000 labels at most"
    assert len(complaints) == 89 and len(by_subject(alice)["Letter 10"]["labels"]) == 11


def test_a_large_mailbox_is_searched_from_the_future_back_to_its_start(alice, bring, monkeypatch):
    monkeypatch.setattr(matches, "_SMALL_MAILBOX", 0)
    days = [-400, -1, *range(1, 90, 4), 300, 400, 9000]
    dates = [datetime.now(UTC) - timedelta(count) for count in days]
    bring(alice, mbox(*(letter(n, Date=format_datetime(date)) for n, date in enumerate(dates))))

    def found(q):
        return [int(one["subject"].split()[1]) for one in alice.items("/threads", q=q, limit=7)]

    assert found("hel*") == list(range(len(days)))
    assert found(f"hello before:{dates[3]:%F} after:{dates[-3]:%F}") == [*range(4, len(days) - 2)]
