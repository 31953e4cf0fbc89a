import os
from typing import Annotated

import typer

from threadpost_cli.options import DataDir


def move_database(
    url: Annotated[str, typer.Argument(help="An empty one: postgresql://… or sqlite:///FILE.")],
    data_dir: DataDir = None,
) -> None:
    """Copy a stopped Domain to another database, compare every row, and switch to it."""
    from threadpost.core.settings import SETTINGS_FILE, find_data_dir, load_settings
    from threadpost.transfer import move
    from threadpost_cli.progress import showing_progress

    with showing_progress() as progress:
        rows = move.move_database(load_settings(find_data_dir()), url, progress)
    typer.echo(f"Moved and compared {rows} rows. {SETTINGS_FILE} now names the new database.")
    if os.environ.get("THREADPOST_DATABASE_URL"):
        typer.echo("THREADPOST_DATABASE_URL still names the old one. Change it before you start.")
