"""Making a new Domain's data folder."""

from contextlib import closing
from pathlib import Path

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
"""


def found_domain(folder: Path, domain: str) -> Settings:
    """The settings file comes last, so a run that failed can simply be repeated."""
    if (folder / SETTINGS_FILE).exists():
        raise SetupError(f"{folder} holds a Domain already. Choose another --data-dir.")
    settings = read_settings(folder, {"domain": domain})
    if settings.domain != domain:
        raise SetupError(f"THREADPOST_DOMAIN is {settings.domain}. Unset it to make {domain}.")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with closing(Database(settings)) as db:
        migrate(db)
        if not (folder / KEY_FILE).exists():
            Keyring(folder).rotate(db.clock.now())
    ensure_token(folder / ADMIN_TOKEN_FILE)
    with replacing(folder / SETTINGS_FILE) as file:
        file.write(_SETTINGS.format(domain=domain).encode())
    return settings
