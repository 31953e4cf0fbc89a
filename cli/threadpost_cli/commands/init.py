from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from threadpost_cli.options import DataDir

if TYPE_CHECKING:
    from threadpost.core.settings import Settings


def init(
    domain: Annotated[str, typer.Argument(help="What follows the @ in its addresses.")],
    registrar: Annotated[
        bool,
        typer.Option(
            "--registrar", help="Be its own Registrar: reach people who have only ordinary email."
        ),
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Make the data folder: settings, key, database and admin token."""
    import shlex

    from threadpost.core.settings import DEFAULT_DATA_DIR, SETTINGS_FILE, find_data_dir
    from threadpost.protocol.descriptor import host_of
    from threadpost_cli.founding import found_domain
    from threadpost_cli.opening import read_domain

    folder = find_data_dir()
    settings = found_domain(folder, read_domain(domain), registrar=registrar)
    domain = settings.domain
    is_default = folder == DEFAULT_DATA_DIR.absolute()
    where = "" if is_default else f" --data-dir {shlex.quote(str(folder))}"
    typer.echo(
        f"Made {domain} in {folder}.\n\n"
        f"{_advise(settings, folder / SETTINGS_FILE)}"
        "Other Domains will look for it on port 443 of this DNS record:\n"
        f"  {host_of(domain)}.  IN  A  <this server's public address>\n\n"
        "Next:\n"
        f"  threadpost account add you@{domain}{where}\n"
        f"  threadpost serve{where}"
    )


def _advise(settings: "Settings", file: Path) -> str:
    if not settings.has_registrar:
        remedy = f"set registrar = true and mail_url in\n  {file}"
        return f"To write to people who have only ordinary email, {remedy}\n\n"
    if settings.registrar and settings.mail_url is None:
        return f"It is a Registrar. Its invitations wait until you set mail_url in\n  {file}\n\n"
    return ""
