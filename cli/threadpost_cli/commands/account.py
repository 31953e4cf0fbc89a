import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from threadpost_cli.options import AsJson, DataDir, group

if TYPE_CHECKING:
    from threadpost.accounts.schemas import AccountToSetUp
    from threadpost.core.transaction import Transaction

app = group("Add and manage people's accounts.")

PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input.")
]


@app.command()
def add(
    address: Annotated[str | None, typer.Argument()] = None,
    name: Annotated[str, typer.Option(help="Shown beside the address.")] = "",
    real_email: Annotated[str | None, typer.Option(help="Their ordinary email address.")] = None,
    password_stdin: PasswordStdin = False,
    csv: Annotated[
        Path | None, typer.Option(help="Add everyone in a file of address, name and real_email.")
    ] = None,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """Add an account. Without a password, print a link at which its owner sets one."""
    from threadpost.accounts.manage import add_account
    from threadpost.accounts.schemas import NewAccount
    from threadpost.core.errors import SetupError

    if csv is not None and not (address or name or real_email or password_stdin):
        return _add_from_csv(csv, as_json=as_json)
    if csv is not None or address is None:
        raise SetupError("Give either an address with its options, or --csv FILE alone.")
    new = NewAccount(address=address, name=name, real_email=real_email or None)
    password_hash = _hash_from_stdin() if password_stdin else None
    with _transaction() as tx:
        account = add_account(tx, new, password_hash)
    return _report(f"Added {account.address}.", account, as_json=as_json)


def _add_from_csv(path: Path, *, as_json: bool) -> None:
    from threadpost.accounts.spreadsheet import add_accounts, read_spreadsheet
    from threadpost.core.paging import Page
    from threadpost_cli.listing import print_list

    sheet = read_spreadsheet(path)
    with _transaction() as tx:
        added = add_accounts(tx, sheet)
    print_list(lambda *_: Page(items=added), ("address", "name", "setup_url"), as_json=as_json)
    for column in sheet.unused_columns:
        typer.echo(
            f"Left out the column {column!r}: it is not address, name or real_email.", err=True
        )


@app.command("list")
def list_(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List the accounts."""
    from threadpost.accounts.listing import list_accounts
    from threadpost_cli.listing import print_list
    from threadpost_cli.opening import open_database

    with open_database() as db, db.snapshot() as tx:
        columns = ("address", "name", "state", "aliases")
        print_list(partial(list_accounts, tx), columns, as_json=as_json)


@app.command()
def disable(address: str, data_dir: DataDir = None) -> None:
    """End an account's sessions and tokens, and refuse its sign-ins. It still receives mail."""
    from threadpost.accounts import manage

    with _transaction() as tx:
        account = manage.disable(tx, _read_address(address))
    typer.echo(f"Disabled {account.address}. It still receives mail.")


@app.command()
def enable(address: str, data_dir: DataDir = None) -> None:
    """Let a disabled account sign in again."""
    from threadpost.accounts import manage

    with _transaction() as tx:
        account = manage.enable(tx, _read_address(address))
    typer.echo(f"Enabled {account.address}.")


@app.command()
def reset_password(
    address: str,
    password_stdin: PasswordStdin = False,
    remove_totp: Annotated[
        bool, typer.Option("--remove-totp", help="Also turn the second factor off.")
    ] = False,
    as_json: AsJson = False,
    data_dir: DataDir = None,
) -> None:
    """End an account's password, sessions and tokens, and print a link that sets a new one."""
    from threadpost.accounts import manage

    hashed = _hash_from_stdin() if password_stdin else None
    with _transaction() as tx:
        account = manage.reset_password(tx, _read_address(address), hashed, remove_totp=remove_totp)
    _report(f"Reset the password of {account.address}.", account, as_json=as_json)


@app.command()
def alias(
    address: str,
    alias: str,
    remove: Annotated[
        bool, typer.Option("--remove", help="Take it away instead. It leaves its threads.")
    ] = False,
    data_dir: DataDir = None,
) -> None:
    """Give the account ADDRESS a further address, ALIAS."""
    change = _remove_alias if remove else _add_alias
    change(_read_address(address), _read_address(alias))


def _add_alias(address: str, alias: str) -> None:
    from threadpost.accounts.manage import add_alias

    with _transaction() as tx:
        account = add_alias(tx, address, alias)
    typer.echo(f"Mail for {alias} now reaches {account.address}.")


def _remove_alias(address: str, alias: str) -> None:
    import asyncio

    from threadpost.admin.remove_alias import remove_alias
    from threadpost_cli.opening import open_database

    async def remove() -> None:
        async with db.running():
            await remove_alias(db, address, alias)

    with open_database() as db:
        asyncio.run(remove())
    typer.echo(f"Mail for {alias} no longer reaches {address}.")


@app.command()
def delete(
    address: str,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Erase an account and its mail for good. Nobody new is given its address."""
    from threadpost.admin.delete_account import delete_step, get_by_own_address
    from threadpost_cli.opening import open_database

    with open_database() as db:
        with db.snapshot() as tx:
            person = get_by_own_address(tx, _read_address(address))
        if not yes and sys.stdin.isatty():
            typer.confirm(f"Erase {person.address} and its mail for good?", abort=True)
        is_done = False
        while not is_done:
            with db.transaction() as tx:
                is_done = delete_step(tx, person.id)
    typer.echo(f"Deleted {person.address}.")


@contextmanager
def _transaction() -> Iterator["Transaction"]:
    from threadpost_cli.opening import open_database

    with open_database() as db, db.transaction() as tx:
        yield tx


def _read_address(typed: str) -> str:
    from pydantic import TypeAdapter

    from threadpost.core.addresses import TypedAddress

    return str(TypeAdapter(TypedAddress).validate_python(typed))


def _hash_from_stdin() -> str:
    from threadpost.accounts.passwords import hash_password
    from threadpost.accounts.schemas import OperatorReset

    is_typed = sys.stdin.isatty()
    line = typer.prompt("Password", hide_input=True) if is_typed else sys.stdin.readline()
    password = line.rstrip("\r\n")
    OperatorReset(password=password)  # refuses one that is too short or too long
    return hash_password(password)


def _report(done: str, account: "AccountToSetUp", *, as_json: bool) -> None:
    if as_json:
        typer.echo(account.model_dump_json(indent=2))
    elif account.setup_url:
        typer.echo(f"{done} This link sets the password, once, within 7 days:\n{account.setup_url}")
    else:
        typer.echo(done)
