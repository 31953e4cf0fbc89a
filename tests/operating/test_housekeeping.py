"""No table grows with time or traffic alone: it is pruned, or holds only what someone keeps."""

from sqlalchemy import func, select

from tests.support.domain import PASSWORD
from tests.support.machine import eventually
from threadpost.core.all_tables import all_tables
from threadpost_worker.housekeeping import _LIFETIMES

LASTING = {
    "one for each account, or a few": "accounts addresses feeds folder_counts second_factors "
    "notifications mailboxes calendar_feeds own_claims",
    "mail, until people delete it": "threads messages views deliveries files blobs imported_ids "
    "search_entries shelves",
    "chats, with a mark for each reader": "direct_chats chat_marks chat_failures",
    "meetings, while someone holds them": "meetings meeting_revisions meeting_answers "
    "meeting_seats",
    "what people save": "blocks contacts labels drafts opt_outs",
    "one for each Domain that answered": "peers",
    "the operator's doing": "blocked_peers own_keys milestones",
}
DRAINED = {"unindexed", "unheld"}


def lasting():
    return {name for names in LASTING.values() for name in names.split()}


def row_counts(domain):
    with domain.db.snapshot() as tx:
        tables = all_tables().tables
        counts = {
            name: tx.scalar(select(func.count()).select_from(tables[name])) for name in tables
        }
    return {name: count for name, count in counts.items() if count}


def test_every_table_is_pruned_or_has_a_reason_to_last():
    pruned = {column.table for column, _ in _LIFETIMES}

    def goes(table):
        parents = {key.column.table for key in table.foreign_keys if key.ondelete == "CASCADE"}
        return table in pruned or parents & pruned

    rest = {name for name, table in all_tables().tables.items() if not goes(table)}
    assert rest - lasting() - DRAINED == set(), "Prune it in housekeeping.py, or list it here."


def test_in_the_end_only_what_people_keep_is_left(network, a, alice, bob):
    thread = alice.write(bob, "eve@down.test")
    eventually(bob.threads)
    bob.reply(thread)
    eventually(lambda: len(alice.bodies(thread)) == 2)
    once = {"Idempotency-Key": "once"}
    alice.call("POST", f"/threads/{thread}/messages", {"body": "Once"}, headers=once)
    alice.call("DELETE", f"/threads/{alice.write('eve@down.test')}")
    alice.upload("unsent.txt", b"never attached")
    a.http.post("/api/v1/sessions", json={"address": alice.address, "password": PASSWORD})
    busy = {"attempts", "changes", "first_answers", "jobs", "nonces", "pauses", "rate_windows"}
    eventually(lambda: busy | {"receipts", "sessions", "blobs", "unheld"} <= row_counts(a).keys())

    def is_tidy():
        network.pass_time(days=100)  # again and again, since one ending starts another lifetime
        assert row_counts(a).keys() - (lasting() - {"files", "blobs"}) == set()
        return row_counts(a)["peers"] == 1

    eventually(is_tidy)
    assert row_counts(a)["messages"] >= 3
