"""Putting a bit of everything into a Domain, and reading back all that its database holds."""

import random

from sqlalchemy import select

from threadpost.transfer.copy_rows import copied_tables

PLAN = random.Random(6).randbytes(300_000)


def fill(domain):
    """Gives Alice, Ann and their thread."""
    alice, ann = domain.person("alice", name="Алиса \U0001f54a"), domain.person("ann")
    files = [alice.upload("報告.pdf", PLAN)["id"], alice.upload("empty.txt", b"")["id"]]
    thread = alice.write(ann, body="バッタと鈴虫 'quoted' \\ %s", attachments=files)
    ann.reply(thread, "Noted.", body_html="<b>Noted.</b>")
    ann.patch(thread, starred=True, unread=False)
    alice.upload("unsent.txt", b"never attached")
    return alice, ann, thread


def contents(db):
    """Without what search has yet to see, which a copy starts afresh."""
    with db.snapshot() as tx:
        return {
            table.name: sorted(map(repr, tx.all(select(table))))
            for table in copied_tables()
            if table.name != "unindexed"
        }
