"""Prepares a stack: the CA, the clock, and each Domain's settings, key and database.

Compose runs this as its `setup` service; the local stack calls the same functions. What exists
is kept, so a stack that was stopped comes back with its data.
"""

import os
import subprocess
import sys
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import trustme

from .cast import DOMAINS, CastDomain
from .control import ControlFolder, as_variables, replace_text
from .databases import create_database

WITH_SETTINGS = Path(__file__).with_name("with-settings")
MAIL_TOPIC = "arn:aws:sns:us-east-1:000000000000:threadpost-mail"
COMPOSE_POSTGRES = "postgresql://threadpost:threadpost@postgres:5432/threadpost"


class SetupFailed(Exception):
    pass


@dataclass(frozen=True)
class Wiring:
    """Where a Domain finds everything else. Addresses are host:port."""

    control: ControlFolder
    homes: Path
    ports: Mapping[str, int]  # By nickname: where a browser on this machine finds each Domain.
    proxy: str
    sns: str
    smtp: str
    postgres_url: str | None = None


def prepare_control_folder(control: ControlFolder) -> None:
    for folder in (control.path, control.clock_file.parent):
        folder.mkdir(parents=True, exist_ok=True)
    if not control.clock_file.exists():
        replace_text(control.clock_file, "0\n")
    if not control.ca_file.exists():
        authority = trustme.CA(organization_name="Threadpost story stack")
        authority.private_key_pem.write_to_path(control.ca_key_file)
        control.ca_key_file.chmod(0o600)
        authority.cert_pem.write_to_path(control.ca_file)


def prepare_domains(wiring: Wiring) -> None:
    for domain in DOMAINS:
        wiring.control.set_defaults(domain.name, _variables(domain, wiring))
    with ThreadPoolExecutor() as pool:
        list(pool.map(partial(_initialize, wiring.control), DOMAINS))


def inherited_environment() -> dict[str, str]:
    """Ours, without whatever could point a Domain at real data or at another machine."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("THREADPOST_", "AWS_")) and not name.upper().endswith("_PROXY")
    }


def _variables(domain: CastDomain, wiring: Wiring) -> dict[str, str | None]:
    postgres = wiring.postgres_url
    smtp_url, sns_url = f"smtp://{wiring.smtp}?tls=off", f"sns://{MAIL_TOPIC}"
    settings = {
        # A folder each, because stored files belong to the database that lists them.
        "data_dir": str(wiring.homes / domain.nickname / ("postgres" if postgres else "sqlite")),
        "database_url": postgres and create_database(postgres, domain.name.replace(".", "_")),
        "public_url": domain.public_url(wiring.ports[domain.nickname]),
        "ca_file": str(wiring.control.ca_file),
        "connect_to": {"*": wiring.proxy},
        "clock_offset_file": str(wiring.control.clock_file),
        "mail_url": smtp_url if domain.mails_by_smtp else sns_url,
        "signup": "open",
        # Stories share the Domains, so one that is about limits sets its own.
        "peer_rate_per_minute": 0,
        "peer_rate_per_day": 0,
        "send_rate_per_day": 0,
        "resolve_rate_per_day": 0,
    }
    return as_variables(settings | domain.registrar_settings()) | {
        "AWS_ENDPOINT_URL": f"http://{wiring.sns}",
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def _initialize(control: ControlFolder, domain: CastDomain) -> None:
    data_dir = Path(control.settings(domain.name)["THREADPOST_DATA_DIR"])
    data_dir.parent.mkdir(parents=True, exist_ok=True)
    # Migrating here lets a worker start without waiting for its API.
    arguments = ["migrate"] if (data_dir / "threadpost.toml").exists() else ["init", domain.name]
    command = [WITH_SETTINGS, control.settings_file(domain.name), "threadpost", *arguments]
    done = subprocess.run(command, env=inherited_environment(), capture_output=True, text=True)
    if done.returncode != 0:
        raise SetupFailed(f"`threadpost {arguments[0]}` failed for {domain.name}:\n{done.stderr}")


def main(database: str, *public_ports: str) -> None:
    control = ControlFolder(Path("/control"))
    prepare_control_folder(control)
    for folder in (control.path, control.clock_file.parent):
        folder.chmod(0o777)  # The runner writes here, as whichever user called it.
    ports = {cast.nickname: int(port) for cast, port in zip(DOMAINS, public_ports, strict=True)}
    postgres = COMPOSE_POSTGRES if database == "postgres" else None
    services = ("proxy:8443", "sink:4566", "sink:2525", postgres)
    prepare_domains(Wiring(control, Path("/homes"), ports, *services))


if __name__ == "__main__":
    main(*sys.argv[1:])
