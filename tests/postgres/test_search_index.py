from sqlalchemy import text

from tests.support.machine import eventually

PENDING = text("SELECT pending_tuples FROM pgstatginindex('search_words_lexemes_idx')")


def test_gins_list_of_new_entries_is_merged_unasked(network, a, alice, ann):
    def pending():
        with a.db.transaction() as tx:
            tx.execute(text("CREATE EXTENSION IF NOT EXISTS pgstattuple"))
            return tx.scalar(PENDING)

    thread = alice.write(ann, body="kite")
    eventually(lambda: pending() == 1)

    network.pass_time(minutes=1)

    eventually(lambda: pending() == 0, seconds=10)
    assert [one["id"] for one in ann.items("/threads", q="kite")] == [thread]
