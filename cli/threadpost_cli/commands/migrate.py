import typer

from threadpost_cli.options import DataDir


def migrate(data_dir: DataDir = None) -> None:
    """Upgrade the schema. An SQLite file is copied aside first."""
    from threadpost.migrations import upgrade
    from threadpost_cli.opening import open_database

    with open_database(any_schema=True) as db:
        verb = "Upgraded to" if upgrade.migrate(db) else "Already at"
    typer.echo(f"{verb} schema {upgrade.REVISIONS[-1]}.")
