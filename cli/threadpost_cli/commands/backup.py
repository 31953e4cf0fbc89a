from pathlib import Path
from typing import Annotated

import typer

from threadpost_cli.options import DataDir


def backup(
    path: Annotated[Path, typer.Argument(help="A new file, or a folder to put a dated one in.")],
    data_dir: DataDir = None,
) -> None:
    """Save the database, files, key and settings in one file. The Domain may be running."""
    import time

    from threadpost.core.errors import SetupError
    from threadpost.files.store import open_blob_store
    from threadpost.transfer.backup import back_up
    from threadpost_cli.opening import open_database
    from threadpost_cli.progress import showing_progress

    with open_database() as db, showing_progress() as progress:
        if path.is_dir():
            path /= f"{db.settings.domain}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}.zip"
        manifest = back_up(db, open_blob_store(db.settings), path, progress)
    if manifest.lost_files:
        raise SetupError(
            f"{path} holds everything but files that are missing or damaged: "
            f"{len(manifest.lost_files)}. `threadpost verify` lists them."
        )
    typer.echo(f"Saved {manifest.domain} in {path}.")


def restore(
    path: Annotated[Path, typer.Argument(help="A file that `backup` made.")],
    database_url: Annotated[str | None, typer.Option(help="In place of the backup's.")] = None,
    blob_url: Annotated[str | None, typer.Option(help="In place of the backup's.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Make a new data folder from a backup. Overwrites nothing, and signs everyone out."""
    from threadpost.core.settings import find_data_dir
    from threadpost.transfer import restore
    from threadpost_cli.progress import showing_progress

    given = {"database_url": database_url, "blob_url": blob_url}
    overrides, folder = {name: url for name, url in given.items() if url}, find_data_dir()
    with showing_progress() as progress:
        manifest = restore.restore(path, folder, overrides, progress)
    typer.echo(f"Restored {manifest.domain} in {folder}, as it was at {manifest.made_at}.")
    if manifest.lost_files:
        typer.echo(f"Files that were lost before the backup: {len(manifest.lost_files)}.")


def verify(data_dir: DataDir = None) -> None:
    """Check the database's invariants and every file's hash. The Domain may be running."""
    from threadpost.admin import verify
    from threadpost.core.errors import SetupError
    from threadpost.files.store import open_blob_store
    from threadpost_cli.opening import open_database
    from threadpost_cli.progress import showing_progress

    with open_database() as db, showing_progress() as progress:
        faults = list(verify.verify(db, open_blob_store(db.settings), progress))
    typer.echo("\n".join(faults) or "No faults.")
    if faults:
        raise SetupError(f"Faults found: {len(faults)}. Restore what is damaged from a backup.")
