import mailbox
import re

from tests.support.installation import Installation
from tests.support.letters import WITH_FILES, letter, mbox
from tests.support.machine import eventually
from threadpost.files.store import open_blob_store
from threadpost.mailbox.archive.exporting import as_mbox, list_exportable

THREAD = "subject snippet folder unread starred muted labels message_count members last_sender"
MESSAGE = "sender body body_html sent_at unread"


def contents(person):
    """All that a client shows, but for ids and notices."""
    return {
        thread["subject"]: (
            {name: thread[name] for name in THREAD.split()},
            [
                [message[name] for name in MESSAGE.split()]
                + [
                    (one["name"], one["media_type"], one["sha256"])
                    for one in message["attachments"]
                ]
                for message in person.messages(thread["id"])
                if message["kind"] == "message"
            ],
        )
        for thread in person.items("/threads", q="in:anywhere")
    }


def test_export_then_import_gives_the_same_mailbox(a, b, alice, ann, bring, tmp_path):
    bob = b.person("bob", name='Bob "Ø" =?utf-8?q?x?=, Jr')
    odd = " Re: =?utf-8?q?=0ABcc:_x@y.test?=\n鈴虫 "
    file = bob.upload("=?utf-8?q?=0A?= 報告.pdf", b"\nFrom \0\r\n")["id"]
    federated = bob.write(
        alice, ann, subject=odd, body="From me\r\n>From you \n\n", attachments=[file]
    )
    eventually(lambda: alice.threads())
    alice.reply(federated, "", body_html="<p>Only <b>HTML</b></p>")
    ann.leave(federated)
    alice.patch(federated, unread=False, starred=True, labels=["Tax, 2027", "Inbox"])
    eventually(lambda: len(bob.messages(federated)) == 3)
    bob.reply(federated, "x" * 2000 + " \nFrom the end")
    eventually(lambda: len(alice.bodies(federated)) == 3)
    alice.invite(federated, a.person("zoe"))
    left = ann.write(alice, subject="Left")
    alice.leave(left)
    ann.reply(left, "Not for Alice.")
    alice.patch(left, folder="trash", muted=True)
    alice.write(ann, subject="")
    bring(alice, mbox(WITH_FILES, letter(1, "Status: RO", From="root", To="all:;")))
    before, path, heir = contents(alice), tmp_path / "alice.mbox", b.person("heir")

    with Installation.of(a) as site:
        assert "Exported 7 messages" in site.run("export", alice.address, path)
        assert "exists already" in site.failure("export", alice.address, path)

    assert [one["Bcc"] for one in mailbox.mbox(path)] == [None] * 7
    assert bring(heir, path) == (7, [])
    assert contents(heir) == before
    assert heir.counts() == alice.counts()
    assert bring(alice, path) == bring(heir, path) == (0, [])


def test_large_and_small_messages_keep_their_order_and_a_deleted_one_is_left_out(a, alice):
    bodies = ["x " * 50_000 if number % 50 == 7 else "x" for number in range(120)]
    threads = [alice.write(alice, subject=str(at), body=body) for at, body in enumerate(bodies)]
    with a.db.snapshot() as tx:
        ids = list_exportable(tx, alice.account.id)
    entries = as_mbox(a.db, open_blob_store(a.db.settings), alice.account.id, ids)
    first = next(entries)
    for deleted in (57, 110):
        alice.call("DELETE", f"/threads/{threads[deleted]}")

    subjects = re.findall(rb"^Subject: (\d+)$", b"".join([first, *entries]), re.MULTILINE)
    assert [*map(int, subjects)] == [number for number in range(120) if number not in (57, 110)]


def test_a_file_that_is_erased_during_an_export_does_not_break_it(network, a, alice):
    alice.write(alice)
    doomed = alice.write(alice, attachments=[alice.upload("plan.txt", b"Plan")["id"]])
    with a.db.snapshot() as tx:
        ids = list_exportable(tx, alice.account.id)
    entries = as_mbox(a.db, open_blob_store(a.db.settings), alice.account.id, ids)
    next(entries)
    alice.call("DELETE", f"/threads/{doomed}")
    network.drain()

    assert list(entries) == []
