import sys
from functools import partial
from typing import Annotated

import typer

from threadpost_cli.options import AsJson, DataDir, group

app = group("Add and manage people's accounts.")


@app.command()
def add(
    address: str,
    name: Annotated[str, typer.Option(help="Shown beside the address.")] = "",
    real_email: Annotated[str | None, typer.Option(help="Their ordinary email address.")] = None,
    password_stdin: Annotated[
        bool, typer.Option("--password-stdin", help="Read the password from standard input.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Add an account."""
    from threadpost.accounts.create import create_account
    from threadpost.accounts.passwords import hash_password
    from threadpost.accounts.schemas import NewAccount
    from threadpost_cli.opening import open_database

    with open_database() as db:
        password = _read_password(password_stdin)
        new = NewAccount(address=address, name=name, real_email=real_email, password=password)
        password_hash = hash_password(password)
        with db.transaction() as tx:
            create_account(tx, new, password_hash)
    typer.echo(f"Added {new.address}.")


def _read_password(from_stdin: bool) -> str:
    from threadpost.core.errors import SetupError

    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    if not sys.stdin.isatty():
        raise SetupError("There is no terminal to ask for a password on. Use --password-stdin.")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True))


@app.command("list")
def list_(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List the accounts."""
    from threadpost.accounts.listing import list_accounts
    from threadpost_cli.listing import print_list
    from threadpost_cli.opening import open_database

    with open_database() as db, db.snapshot() as tx:
        columns = ("address", "name", "state", "aliases")
        print_list(partial(list_accounts, tx), columns, as_json=as_json)
