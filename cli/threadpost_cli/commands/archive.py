from pathlib import Path
from typing import Annotated

import typer

from threadpost_cli.options import DataDir


def import_(
    address: str,
    path: Annotated[Path, typer.Argument(help="An mbox, a Maildir, an .eml, or a folder of them.")],
    data_dir: DataDir = None,
) -> None:
    """Import mail into an account. It can be stopped and run again."""
    from threadpost.core.errors import SetupError
    from threadpost_cli.archiving import run_import

    done = run_import(address, path)
    typer.echo(f"Imported {done.added} messages; {done.known} were there already.")
    if done.failed:
        raise SetupError(f"{done.failed} were skipped, and are named above.")


def export(
    address: str,
    path: Annotated[Path, typer.Argument(help="The mbox to make.")],
    data_dir: DataDir = None,
) -> None:
    """Export an account's mail as an mbox."""
    from threadpost_cli.archiving import run_export

    typer.echo(f"Exported {run_export(address, path)} messages to {path}.")
