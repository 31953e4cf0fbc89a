import signal
import sys

import pytest
from sqlalchemy import text

from tests.support.contents import contents, fill
from tests.support.installation import Installation
from threadpost.migrations.upgrade import REVISIONS, revision_of, run_alembic

# The real command, killed once the last migration has done its work and before that is recorded.
KILLED_HALF_WAY = """
import os, signal, sqlalchemy
from threadpost_cli.main import main

@sqlalchemy.event.listens_for(sqlalchemy.Engine, "before_cursor_execute")
def die(connection, cursor, statement, *_):
    if statement.startswith("UPDATE alembic_version"):
        os.kill(os.getpid(), signal.SIGKILL)

main()
"""


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    if request.param == "postgres":
        return request.getfixturevalue("new_postgres_database")()
    return None


def test_an_upgrade_that_is_killed_half_way_finishes_at_the_next_start(url, network):
    a = network.add("a.test", database_url=url)
    _, ann, thread = fill(a)
    assert ann.items("/threads", q="鈴虫"), "so that nothing waits to be indexed"
    a.stop()
    with a.db.transaction() as tx:
        run_alembic(tx.connection, REVISIONS[-2], down=True)
    before = contents(a.db)

    with Installation.of(a) as site:
        killed = site.attempt("migrate", program=[sys.executable, "-c", KILLED_HALF_WAY])
        assert killed.returncode == -signal.SIGKILL
        with a.db.snapshot() as tx:
            assert revision_of(tx.connection) == REVISIONS[-2]
        assert contents(a.db) == before

        site.spawn("serve", "--port", a.port, "--tls-cert", a.pem, "--tls-key", a.pem).started()
        assert ann.bodies(thread)[1] == "Noted."
        assert [one["id"] for one in ann.items("/threads", q="鈴虫")] == [thread]
    assert (a.data_dir / f"threadpost.db.schema-{REVISIONS[-2]}").exists() == (url is None)


def test_the_schema_of_a_newer_release_is_refused(a, site):
    with a.db.transaction() as tx:
        tx.execute(text("UPDATE alembic_version SET version_num = '9999'"))

    assert "of a newer Threadpost" in site.failure("migrate")
