"""A Domain's settings: `threadpost.toml` in the data folder, overridden by the environment."""

import difflib
import os
import re
import tomllib
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as UnreadableVariable

from threadpost.core.addresses import DomainName, typed_address
from threadpost.core.errors import SetupError
from threadpost.core.mail_url import check_mail_url

MIB = 1 << 20
SETTINGS_FILE = "threadpost.toml"
DEFAULT_DATA_DIR = Path("threadpost-data")


def _check_route(target: str) -> str:
    host, _, port = target.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError(f"{target!r} is not ip:port")
    return target


def _check_public_url(url: str) -> str:
    if not re.fullmatch(r"(?i)https?://[^\s/?#][^\s?#]*", url):
        raise ValueError(f"{url!r} is not a URL like https://webmail.acme.test")
    return url


def _check_sender(sender: str) -> str:
    typed_address(sender)
    return " ".join(sender.split())


_ANY_CASE = BeforeValidator(lambda word: str(word).strip().lower())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="THREADPOST_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    domain: DomainName
    """The DNS name whose mailboxes this Domain keeps."""
    data_dir: Path
    """The data folder."""
    public_url: Annotated[str, AfterValidator(_check_public_url)] | None = None
    """Where people reach the web client, for links. `https://webmail.{domain}` by default."""
    database_url: str | None = None
    """`postgresql://…`; SQLite in the data folder by default."""
    blob_url: str | None = None
    """`s3://bucket/prefix`, or a folder; `blobs` in the data folder by default."""
    mail_url: Annotated[str, AfterValidator(check_mail_url)] | None = None
    """How ordinary email leaves: `smtps://`, `smtp://` or `sns://`. None by default."""
    mail_from: Annotated[str, AfterValidator(_check_sender)] | None = None
    """The sender of ordinary email. `no-reply@{domain}` by default."""

    ca_file: FilePath | None = None
    """An extra CA to trust for peers."""
    connect_to: dict[str, Annotated[str, AfterValidator(_check_route)]] = {}
    """From a peer's host to `ip:port`; `*` catches every other peer. TLS is still checked."""
    allowed_peers: list[DomainName] | None = None
    """The only Domains that are heard and sent to. Absent means everyone."""
    descriptor_cache_seconds: NonNegativeInt = 24 * 3600
    """How long a pinned descriptor is used before it is refreshed."""
    retry_budget_seconds: PositiveInt = 72 * 3600
    """How long a delivery is retried before its author gets a bounce."""

    peer_rate_per_minute: NonNegativeInt = 3000
    """Inbound envelopes per peer; 0 lifts the limit."""
    peer_rate_per_day: NonNegativeInt = 100_000
    """Inbound envelopes per peer; 0 lifts the limit."""
    send_rate_per_day: NonNegativeInt = 5000
    """Messages per account; 0 lifts the limit."""
    max_attachment_bytes: PositiveInt = 25 * MIB
    """The largest file that is sent or accepted."""
    max_envelope_bytes: int = Field(default=64 * MIB, ge=1024)
    """The largest request that a peer may send, files included."""
    quota_bytes: NonNegativeInt = 10_240 * MIB
    """Storage per account; 0 lifts the limit."""
    min_free_disk_bytes: NonNegativeInt = 100 * MIB
    """With less free disk than this, new mail is answered 503."""

    signup: Annotated[Literal["closed", "open"], _ANY_CASE] = "closed"
    """Whether anyone with a real address may make an account."""
    registrar: bool = False
    """Whether this Domain keeps mailboxes for External addresses."""
    default_registrar: DomainName | None = None
    """The Registrar through which this Domain reaches External addresses."""
    fallback_registrars: list[DomainName] = []
    """Tried in order when the Default Registrar is down."""
    registrar_peers: list[DomainName] = []
    """The other Registrars whose word this one takes."""
    resolve_rate_per_day: NonNegativeInt = 200
    """New waiting mailboxes per peer, and per account of this Domain; 0 lifts the limit."""

    cors_origins: list[str] = []
    """Web origins whose pages may call the API."""
    trusted_proxies: list[Annotated[str, AfterValidator(lambda text: str(ip_network(text)))]] = []
    """Addresses or networks whose `X-Forwarded-For` is believed."""
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _ANY_CASE] = "info"
    """The least severity that is logged."""
    clock_offset_file: Path | None = None
    """For test stacks: a file holding seconds to add to the clock."""

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @property
    def base_url(self) -> str:
        return (self.public_url or f"https://webmail.{self.domain}").rstrip("/")

    @property
    def has_registrar(self) -> bool:
        return self.registrar or self.default_registrar is not None


def find_data_dir() -> Path:
    return Path(os.environ.get("THREADPOST_DATA_DIR") or DEFAULT_DATA_DIR).absolute()


def load_settings(data_dir: Path) -> Settings:
    return read_settings(data_dir, _read_file(data_dir / SETTINGS_FILE))


def read_settings(data_dir: Path, values: dict[str, Any]) -> Settings:
    try:
        settings = Settings(**{**values, "data_dir": data_dir})
    except ValidationError as error:
        first = error.errors()[0]
        name, reason = str(first["loc"][0]), first["msg"].removeprefix("Value error, ")
        raise SetupError(
            f"Setting {name}: {reason}. Mend {SETTINGS_FILE} or THREADPOST_{name.upper()}."
        ) from None
    except UnreadableVariable as error:
        raise SetupError(f"{error}: the variable must hold JSON.") from None
    return settings.model_copy(update={"data_dir": data_dir})  # the variable may be relative


def _read_file(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise SetupError(
            f"There is no {path}. Run `threadpost init DOMAIN`, or pass --data-dir."
        ) from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SetupError(f"{path} is not valid TOML in UTF-8: {error}.") from None
    for key in values.keys() - Settings.model_fields.keys():
        [nearest] = difflib.get_close_matches(key.lower(), Settings.model_fields, n=1, cutoff=0)
        raise SetupError(f"{path} has no setting {key!r}. Did you mean {nearest!r}?")
    return values
