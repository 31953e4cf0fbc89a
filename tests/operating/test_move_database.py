import tomllib
from contextlib import closing

import pytest
from sqlalchemy import inspect, text

from tests.support.contents import PLAN, contents, fill
from tests.support.installation import Installation
from threadpost.core.database import Database
from threadpost.core.errors import SetupError
from threadpost.core.settings import load_settings
from threadpost.transfer.copy_rows import copied_tables, copy_rows, open_at
from threadpost.transfer.move import move_database
from threadpost.transfer.settings_file import with_settings


@pytest.fixture
def a(network):
    return network.add("a.test", database_url=None)


def shut(domain):
    domain.stop()
    domain.db.close()
    domain.db = Database(domain.db.settings)


def test_a_domain_moves_to_postgres_and_back_but_not_while_it_runs(new_postgres_database, a):
    alice, ann, thread = fill(a)
    site, old = Installation(a.data_dir), None

    for url in (new_postgres_database(), "sqlite:///back.db"):
        with pytest.raises(SetupError, match="in use"):
            move_database(a.db.settings, url, print)
        a.stop()
        before = contents(a.db)
        shut(a)
        assert "Moved and compared" in site.run("move-database", url)
        assert load_settings(a.data_dir).database_url == url
        with closing(open_at(a.db.settings, url)) as new:
            assert contents(new) == before
        left = old or "sqlite:///threadpost.db"
        assert "has left this database" in site.failure("serve", "--port", 0, database_url=left)

        a.restart(database_url=(old := url))
        assert [one["id"] for one in ann.items("/threads", q="鈴虫")] == [thread]
        file = ann.messages(thread)[0]["attachments"][0]
        assert ann.http.get(f"/attachments/{file['id']}").content == PLAN
        alice.reply(thread, "Moved.")
    assert ann.bodies(thread)[2:] == ["Moved.", "Moved."]


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://mail", "A database URL looks like"),
        ("postgresql://mail:hunter2@127.0.0.1:1/mail", "Connection refused"),
        ("sqlite:///threadpost.db", "holds data"),
    ],
)
def test_a_wrong_target_is_named_and_nothing_changes(a, site, url, cause):
    line = site.failure("move-database", url)

    assert cause in line and "hunter2" not in line
    assert load_settings(a.data_dir).database_url is None


def test_a_copy_that_differs_by_one_value_is_undone(a, tmp_path):
    fill(a)
    with closing(open_at(a.db.settings, tmp_path / "a?b%20c.db")) as new, a.db.snapshot() as source:

        def spoil(stage, done, total):
            if (stage, done) == ("Copying rows", total):
                target.execute(text("UPDATE messages SET body = 'Noted!' WHERE body = 'Noted.'"))

        with pytest.raises(SetupError, match="messages differs"), new.transaction() as target:
            copy_rows(source, target, spoil)
        with new.snapshot() as tx:
            assert inspect(tx.connection).get_table_names() == []
    assert (tmp_path / "a?b%20c.db").exists()


def test_every_table_can_be_copied_in_any_order_of_its_rows():
    """A sequence would have to be set after the copy, and a row might name a later one."""
    for table in copied_tables():
        assert table.autoincrement_column is None, table.name
        assert table not in {key.column.table for key in table.foreign_keys}, table.name


@pytest.mark.parametrize(
    "old",
    [
        'domain = "a.test"',
        '# mine\r\n  database_url="old" # was\r\ndomain = "a.test"\r\n',
        '# database_url = "hint"\n[connect_to]\n"*" = "127.0.0.1:1"\n',
    ],
)
def test_a_setting_is_changed_and_the_rest_of_the_file_kept(tmp_path, old):
    (tmp_path / "file").write_text(old, encoding="utf-8-sig")
    url = 'postgresql://u:p"\\1\U0001f511@h/db'

    new = with_settings(tmp_path / "file", {"database_url": url}).decode()
    assert tomllib.loads(new) == tomllib.loads(old) | {"database_url": url}
    assert all(line in new for line in old.splitlines() if line.startswith("#"))
