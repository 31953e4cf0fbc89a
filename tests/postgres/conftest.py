"""These tests run on a PostgreSQL in a container, or on the server of TEST_POSTGRES_URL."""

import os

import docker
import pytest
from docker.errors import DockerException

from features.stack.compose_machine import IMAGES
from tests.support.machine import free_port, require
from tests.support.network import Network


@pytest.fixture(scope="session")
def postgres_container():
    """Its port is fixed, so that it is the same after a restart."""
    from testcontainers.core.config import testcontainers_config
    from testcontainers.core.container import DockerContainer

    testcontainers_config.ryuk_disabled = True  # the reaper is another image to pull
    stand_in, official = IMAGES["POSTGRES_IMAGE"]
    try:
        image = stand_in if docker.from_env().images.list(stand_in) else official
        container = DockerContainer(image)
        container.ports["5432/tcp"] = "127.0.0.1", free_port()  # with_bind_ports takes no address
        container.with_envs(POSTGRES_USER="test", POSTGRES_PASSWORD="test", POSTGRES_DB="test")
        container.start()
    except DockerException as error:
        require(False, f"no PostgreSQL container (see deploy/offline-images): {error}")
    yield container.get_wrapped_container()
    container.stop()


@pytest.fixture(scope="session")
def postgres_server(request):
    if url := os.environ.get("TEST_POSTGRES_URL"):
        return url
    return request.getfixturevalue("container_url")


@pytest.fixture(scope="session")
def container_url(postgres_container):
    [binding] = postgres_container.attrs["HostConfig"]["PortBindings"]["5432/tcp"]
    return f"postgresql://test:test@127.0.0.1:{binding['HostPort']}/test"


@pytest.fixture
def network(tmp_path, certificate_authority, new_postgres_database):
    with Network(tmp_path, certificate_authority, new_postgres_database) as network:
        yield network
