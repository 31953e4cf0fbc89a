import os
import secrets
from contextlib import ExitStack, closing
from functools import partial

import pytest
import trustme
from hypothesis import settings

from deploy.databases import create_database, drop_database
from features.stack.local_postgres import LocalPostgres, find_programs
from features.stack.processes import Processes
from tests.support.domain import migrate_database
from tests.support.machine import free_port, require
from tests.support.network import Network, on_sqlite
from tests.support.peer import ScriptedPeer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgres"], default="sqlite")


@pytest.fixture(autouse=True, scope="session")
def _clean_environment():
    for name in [name for name in os.environ if name.startswith(("THREADPOST_", "AWS_"))]:
        del os.environ[name]
    os.environ.update(
        AWS_ACCESS_KEY_ID="dummy",
        AWS_SECRET_ACCESS_KEY="dummy-secret",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )


@pytest.fixture(scope="session")
def certificate_authority():
    return trustme.CA()


@pytest.fixture(scope="session")
def postgres_server(request, tmp_path_factory):
    """A superuser's URL."""
    require(find_programs(), "PostgreSQL is not installed")
    folder = tmp_path_factory.mktemp("postgres")
    server = LocalPostgres(folder / "server", Processes(folder))
    # Dropping a database syncs every file of the others, which takes longer than most tests.
    has_many = request.config.getoption("--database") == "postgres"
    yield server.start(free_port(), *["--fsync=off"] * has_many)
    server.stop()
    server.delete()


@pytest.fixture
def new_postgres_database(postgres_server):
    """Call it for the URL of an empty database."""
    with ExitStack() as stack:

        def create(**options):
            name = f"test_{secrets.token_hex(6)}"
            stack.callback(drop_database, postgres_server, name)
            return create_database(postgres_server, name, **options)

        yield create


@pytest.fixture(scope="session")
def migrated_template(postgres_server, tmp_path_factory):
    url = create_database(postgres_server, "migrated")
    migrate_database(tmp_path_factory.mktemp("migrated"), url)
    return "migrated"


@pytest.fixture
def network(request, tmp_path, certificate_authority):
    """Real Domains on loopback. Every one must keep the database's invariants."""
    new_database = on_sqlite
    if request.config.getoption("--database") == "postgres":
        template = request.getfixturevalue("migrated_template")
        new_database = partial(request.getfixturevalue("new_postgres_database"), template=template)
    with Network(tmp_path, certificate_authority, new_database) as network:
        yield network


@pytest.fixture
def a(network):
    return network.add("a.test")


@pytest.fixture
def b(network):
    return network.add("b.test")


@pytest.fixture
def alice(a):
    return a.person("alice")


@pytest.fixture
def ann(a):
    return a.person("ann")


@pytest.fixture
def bob(b):
    return b.person("bob")


@pytest.fixture
def peer(network):
    with closing(ScriptedPeer(network, "peer.test")) as peer:
        yield peer
