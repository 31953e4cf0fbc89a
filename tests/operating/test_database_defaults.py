"""What a database would do by its own defaults, and must not."""

import subprocess
from contextlib import closing

from sqlalchemy import text

from tests.support.machine import eventually
from threadpost.core.database import Database
from threadpost.core.settings import Settings


def test_erased_text_leaves_sqlites_files_even_when_nothing_else_is_written(network, a, alice):
    def is_on_disk():
        # Another process reads, since closing the file here would drop SQLite's locks on it.
        return not subprocess.run(["grep", "-qr", "Quokka!", a.data_dir], check=False).returncode

    draft = alice.call("POST", "/drafts", {"body": "Quokka!"})
    assert is_on_disk()
    alice.call("DELETE", f"/drafts/{draft['id']}")
    network.pass_time(minutes=11)
    eventually(lambda: not is_on_disk())


def test_a_postgres_server_cannot_weaken_our_commits(new_postgres_database, tmp_path):
    settings = Settings(domain="a.test", data_dir=tmp_path, database_url=new_postgres_database())
    names = ("synchronous_commit", "transaction_isolation")
    for given, used in [("off", "on"), ("remote_apply", "remote_apply")]:
        with closing(Database(settings)) as db, db.transaction() as tx:
            alter = f"ALTER DATABASE {tx.scalar(text('SELECT current_database()'))} SET"
            tx.execute(text(f"{alter} synchronous_commit = {given}"))
            tx.execute(text(f"{alter} default_transaction_isolation = 'repeatable read'"))
        with closing(Database(settings)) as db, db.transaction() as tx:
            assert [tx.scalar(text(f"SHOW {name}")) for name in names] == [used, "read committed"]
