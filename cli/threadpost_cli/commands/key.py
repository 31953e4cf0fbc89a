import typer

from threadpost_cli.options import DataDir, group

app = group("Manage this Domain's signing key.")


@app.command()
def rotate(data_dir: DataDir = None) -> None:
    """Sign with a new key from now on. Peers accept the old one for 48 hours more."""
    from threadpost.core.clock import Clock
    from threadpost.core.settings import find_data_dir, load_settings
    from threadpost.peers.keyring import Keyring

    settings = load_settings(find_data_dir())
    public_key = Keyring(settings.data_dir).rotate(Clock(settings.clock_offset_file).now())
    typer.echo(f"{settings.domain} now signs with {public_key}")
