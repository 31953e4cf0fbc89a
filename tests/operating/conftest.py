import os
import shutil
import subprocess
from contextlib import suppress

import boto3
import httpx
import pytest

from tests.support.installation import Installation
from tests.support.machine import eventually, free_port, require


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    """A real S3 server, with the bucket `mail`."""
    require(shutil.which("minio"), "minio is not installed")
    folder, address = tmp_path_factory.mktemp("minio"), f"127.0.0.1:{free_port()}"
    settings = {
        "MINIO_UPDATE": "off",
        "MINIO_BROWSER": "off",
        "MINIO_ROOT_USER": os.environ["AWS_ACCESS_KEY_ID"],
        "MINIO_ROOT_PASSWORD": os.environ["AWS_SECRET_ACCESS_KEY"],
        "HOME": str(folder),
    }
    command = [shutil.which("minio"), "server", "--quiet", "--address", address, folder / "data"]

    def is_ready():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://{address}/minio/health/cluster", trust_env=False).is_success

    with subprocess.Popen(command, env=settings, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(is_ready)
            boto3.client("s3", endpoint_url=f"http://{address}").create_bucket(Bucket="mail")
            yield f"http://{address}"
        finally:
            server.kill()


@pytest.fixture
def s3_url(s3_endpoint, tmp_path):
    return f"s3://mail/{tmp_path.name}?endpoint={s3_endpoint}"


@pytest.fixture
def site(a):
    """The commands of the Domain `a`."""
    with Installation.of(a) as installation:
        yield installation
