"""What the commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer


def group(summary: str) -> typer.Typer:
    """Plain help, since rich would double the time that it takes to appear."""
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


def _use_data_dir(folder: Path | None) -> None:
    """The option works before or after a command's name, by overriding the variable."""
    if folder is not None:
        os.environ["THREADPOST_DATA_DIR"] = str(folder)


DataDir = Annotated[
    Path | None,
    typer.Option(
        callback=_use_data_dir,
        help="The data folder. By default THREADPOST_DATA_DIR, or ./threadpost-data.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of a table.")]
