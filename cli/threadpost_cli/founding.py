"""Making a new Domain's data folder."""

from contextlib import closing
from pathlib import Path

from threadpost.accounts.sealing import SEALING_KEY_FILE
from threadpost.admin.token import ADMIN_TOKEN_FILE, ensure_token
from threadpost.core.database import Database
from threadpost.core.durable_files import replacing
from threadpost.core.errors import SetupError
from threadpost.core.settings import SETTINGS_FILE, Settings, read_settings
from threadpost.migrations.upgrade import migrate
from threadpost.peers.keyring import KEY_FILE, Keyring

_SETTINGS = """\
# Each setting can be overridden by a variable, such as THREADPOST_DATABASE_URL.
domain = "{domain}"

# A Registrar keeps mailboxes for people who have no Domain, and invites them by ordinary email.
registrar = {registrar}
# mail_url = "smtps://user:password@host:465"
"""


def found_domain(folder: Path, domain: str, *, registrar: bool = False) -> Settings:
    """The settings file comes last, so a run that failed can simply be repeated."""
    if (folder / SETTINGS_FILE).exists():
        raise SetupError(f"{folder} holds a Domain already. Choose another --data-dir.")
    settings = read_settings(folder, {"domain": domain, "registrar": registrar})
    if settings.domain != domain:
        raise SetupError(f"THREADPOST_DOMAIN is {settings.domain}. Unset it to make {domain}.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with closing(Database(settings)) as db:
        migrate(db)
        if not (folder / KEY_FILE).exists():
            Keyring(folder).rotate(db.clock.now())
    ensure_token(folder / SEALING_KEY_FILE)
    ensure_token(folder / ADMIN_TOKEN_FILE)
    with replacing(folder / SETTINGS_FILE) as file:
        file.write(_SETTINGS.format(domain=domain, registrar=str(registrar).lower()).encode())
    return settings
