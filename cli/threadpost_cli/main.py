"""The list of commands, and the one place where a failure becomes a line for the operator."""

import gc
import os
import sys

import typer

from threadpost_cli.commands import (
    account,
    archive,
    backup,
    doctor,
    init,
    key,
    migrate,
    move_database,
    peer,
    queue,
    serve,
)
from threadpost_cli.failures import explain
from threadpost_cli.options import DataDir, group

app = group("A federated webmail server.")


@app.callback()
def _take_common_options(data_dir: DataDir = None) -> None:
    pass


app.command()(init.init)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(migrate.migrate)
app.command("import")(archive.import_)
app.command()(archive.export)
app.command()(move_database.move_database)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(backup.verify)
app.command()(doctor.doctor)
app.add_typer(account.app, name="account")
app.add_typer(key.app, name="key")
app.add_typer(peer.app, name="peer")
app.add_typer(queue.app, name="queue")


def main() -> None:
    os.umask(0o077)  # whatever we write holds mail or secrets
    gc.set_threshold(20_000)  # we make many objects and few cycles
    try:
        app(prog_name="threadpost")
    except Exception as error:
        if (line := explain(error)) is None:
            raise
        typer.echo(f"threadpost: {line}", err=True)
        sys.exit(1)
