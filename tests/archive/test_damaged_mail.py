import random

from tests.support.letters import SEPARATOR, WITH_FILES, letter, mbox
from threadpost.files.store import open_blob_store
from threadpost.mailbox.archive.exporting import as_mbox, list_exportable

SPLINTERS = [
    *(bytes([code]) for code in b"\0\r\n\t \"'()<>@,;:\\=*%\x80\xff"),
    *(b"=?utf-8?b?", b"=?x?q?=00", b"?=", b"=?utf-7?q?+2AA-?=", b"\n\n", b"--b\n", b"(" * 2000),
    *(b"; charset=utf-16", b"; charset*=a'b'%ff", b"; name*0*=x; name*=y", b"; charset=hex"),
    *(b"\nContent-Type: message/delivery-status\n", b"\nContent-Type: multipart/digest\n"),
    *(b"\nContent-Transfer-Encoding: base64\n", b"\nContent-Transfer-Encoding: x-uuencode\n"),
    *(b"\nDate: 1 Jan 99999 0:0 +9999\n", b'\nX-Gmail-Labels: ",..,\0\n', b"9" * 30),
]


def damage(mail, chance):
    mail = bytearray(mail)
    for _ in range(chance.randint(1, 6)):
        place = chance.randrange(len(mail))
        mail[place : place + chance.choice([0, 0, 1, 9])] = chance.choice(SPLINTERS)
    return bytes(mail)


def test_every_damaged_message_is_imported_or_named_and_can_be_exported(a, alice, ann, bring):
    chance = random.Random(7)
    letters = [
        damage(
            chance.choice([letter(number), WITH_FILES.replace(b"<9@", b"<%d@" % number)]), chance
        )
        for number in range(400)
    ]
    added, complaints = bring(alice, mbox(*letters))
    assert added + len(complaints) == len(letters) and added > 350
    for thread in alice.threads()[:50]:
        assert alice.messages(thread["id"])
    with a.db.snapshot() as tx:
        ids = list_exportable(tx, alice.account.id)
    exported = b"".join(as_mbox(a.db, open_blob_store(a.db.settings), alice.account.id, ids))
    assert bring(ann, exported) == (added, [])


def test_parts_nested_without_end_are_named(alice, bring):
    nested = letter(
        1, "Content-Type: message/rfc822", body="Content-Type: message/rfc822\n\n" * 5000
    )
    added, [complaint] = bring(alice, SEPARATOR + nested + mbox(letter(2)))
    assert added == 1 and complaint.endswith("message 1: it is nested too deeply")
