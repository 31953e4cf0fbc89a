from functools import partial
from typing import Annotated

import typer

from threadpost_cli.options import AsJson, DataDir, group

app = group("See and steer the Domains that this one knows.")

Pattern = Annotated[str, typer.Argument(help="A DNS name, or '*.spam.test' for all under it.")]


@app.command("list")
def list_(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List pinned and blocked peers."""
    from threadpost.admin.peers import list_peers
    from threadpost_cli.listing import print_list
    from threadpost_cli.opening import open_database

    with open_database() as db, db.snapshot() as tx:
        columns = ("domain", "blocked", "fetched_at", "paused_until", "public_key")
        print_list(partial(list_peers, tx), columns, as_json=as_json)


@app.command()
def refresh(domain: str, data_dir: DataDir = None) -> None:
    """Fetch a peer's descriptor now."""
    import asyncio

    from threadpost.admin.peers import refresh_peer
    from threadpost_cli.opening import open_database, read_domain
    from threadpost_cli.running import reaching_peers

    async def fetch() -> None:
        async with reaching_peers(db) as (_, directory):
            peer = await refresh_peer(db, directory, read_domain(domain))
        typer.echo(f"{peer.domain} signs with {peer.public_key}")

    with open_database() as db:
        asyncio.run(fetch())


@app.command()
def block(pattern: Pattern, data_dir: DataDir = None) -> None:
    """Neither hear nor send to a peer."""
    from threadpost.peers import allowlist
    from threadpost_cli.opening import open_database

    with open_database() as db, db.transaction() as tx:
        allowlist.block(tx, pattern)
    typer.echo(f"Blocked {pattern}.")


@app.command()
def unblock(pattern: Pattern, data_dir: DataDir = None) -> None:
    """Lift a block."""
    from threadpost.core.errors import SetupError
    from threadpost.peers import allowlist
    from threadpost_cli.opening import open_database

    with open_database() as db, db.transaction() as tx:
        if not allowlist.unblock(tx, pattern):
            raise SetupError(f"There is no block of {pattern}. See `threadpost peer list`.")
    typer.echo(f"Unblocked {pattern}.")


@app.command()
def forget(domain: str, data_dir: DataDir = None) -> None:
    """Drop a pinned descriptor, as for a Domain that is gone for good."""
    from threadpost.core.errors import SetupError
    from threadpost.peers import pins
    from threadpost_cli.opening import open_database, read_domain

    with open_database() as db, db.transaction() as tx:
        if not pins.forget(tx, read_domain(domain)):
            raise SetupError(f"Nothing is known of {domain}. See `threadpost peer list`.")
    typer.echo(f"Forgot {domain}.")
