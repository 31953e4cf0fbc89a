import typer

from threadpost_cli.options import DataDir, group

app = group("Manage this Domain's signing key.")


@app.command()
def rotate(data_dir: DataDir = None) -> None:
    """Sign with a new key from now on. Peers accept the old one for 48 hours more."""
    from threadpost.peers.succession import rotate_key
    from threadpost_cli.opening import open_database

    with open_database() as db:
        typer.echo(f"{db.settings.domain} now signs with {rotate_key(db)}")
