import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from tests.support.contents import contents, fill
from threadpost.core.all_tables import all_tables
from threadpost.migrations.upgrade import REVISIONS, migrate, revision_of, run_alembic


@pytest.fixture(params=["sqlite", "postgres"])
def domain(request, network):
    return network.add("a.test", **{"database_url": None} if request.param == "sqlite" else {})


def test_the_migrations_make_exactly_the_tables_of_the_code(domain):
    def is_ours(name, kind, _parents):
        return kind != "table" or not name.startswith("search_words")

    with domain.db.snapshot() as tx:
        context = MigrationContext.configure(tx.connection, opts={"include_name": is_ours})
        assert compare_metadata(context, all_tables()) == []


def test_a_populated_database_goes_down_and_up_with_its_rows(domain):
    fill(domain)
    domain.stop()
    before = contents(domain.db)

    for revision in reversed(REVISIONS):
        with domain.db.transaction() as tx:
            run_alembic(tx.connection, revision, down=True)
            assert revision_of(tx.connection) == revision
    migrate(domain.db)
    assert contents(domain.db) == before

    with domain.db.transaction() as tx:
        run_alembic(tx.connection, "base", down=True)
        assert inspect(tx.connection).get_table_names() == ["alembic_version"]
    assert migrate(domain.db)
