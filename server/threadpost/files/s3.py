"""Blobs in an S3 bucket, under the same names as in a folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import IO
from urllib.parse import parse_qsl, urlsplit

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from urllib3.exceptions import HTTPError

from threadpost.core.errors import SetupError
from threadpost.files.store import CHUNK_BYTES

_CONFIG = Config(
    connect_timeout=5,
    read_timeout=30,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=32,
    # The server checks a signed hash. Not all of them read boto3's default, a chunked trailer.
    request_checksum_calculation="when_required",
    s3={"payload_signing_enabled": True},
)
_BAD_URL = "An S3 blob_url looks like s3://bucket/prefix?endpoint=https://host&region=name"


class S3Store:
    """Keys to the bucket come from boto3's usual places, and never from the URL."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            options = dict(parse_qsl(parts.query, strict_parsing=True))
            self._endpoint = options.pop("endpoint", None)
            self._region = options.pop("region", None)
            if options or not parts.netloc or "@" in parts.netloc:
                raise SetupError(f"{_BAD_URL}, with the keys in AWS_* variables.")
            self._connect()
        except (ValueError, BotoCoreError) as error:
            raise SetupError(f"{_BAD_URL}. {error}.") from None
        self._bucket, self._prefix = parts.netloc, parts.path.strip("/")

    def _connect(self) -> None:
        session = boto3.Session(region_name=self._region)
        self._s3 = session.client("s3", endpoint_url=self._endpoint, config=_CONFIG)

    def put(self, key: str, content: IO[bytes]) -> None:
        with self._naming(key) as name:
            self._s3.put_object(Bucket=self._bucket, Key=name, Body=content)

    def read(self, key: str, start: int, length: int) -> Iterator[bytes]:
        if not length:  # HTTP has no empty range
            return
        with self._naming(key) as name:
            part = f"bytes={start}-{start + length - 1}"
            found = self._s3.get_object(Bucket=self._bucket, Key=name, Range=part)
            with closing(found["Body"]) as body:
                yield from body.iter_chunks(CHUNK_BYTES)

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), self._naming(key) as name:
            self._s3.delete_object(Bucket=self._bucket, Key=name)

    @contextmanager
    def _naming(self, key: str) -> Iterator[str]:
        """The object's name. A failure inside the block becomes an OSError."""
        name = f"{self._prefix}/{key[:2]}/{key}".lstrip("/")
        try:
            yield name
        except self._s3.exceptions.NoSuchKey:
            raise FileNotFoundError(f"The bucket {self._bucket} has no {name}.") from None
        except (BotoCoreError, ClientError, HTTPError) as error:
            if isinstance(error, NoCredentialsError):
                self._connect()  # a client that found no keys never looks again
            reason = " ".join(str(error).split()).rstrip(".")
            raise OSError(
                f"The bucket {self._bucket} failed: {reason}. Check it, and the setting blob_url."
            ) from None
