"""Makes and drops databases on the stack's PostgreSQL server."""

import time
from typing import Any

PATIENCE_SECONDS = 120


def create_database(server_url: str, name: str, template: str = "template1") -> str:
    """Makes the database unless it exists, and gives its URL."""
    with _connect(server_url) as server:
        if not server.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            server.execute(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
    return f"{server_url.rsplit('/', 1)[0]}/{name}"


def drop_database(server_url: str, name: str) -> None:
    run_on_server(server_url, f'DROP DATABASE "{name}" WITH (FORCE)')


def run_on_server(server_url: str, *statements: str) -> None:
    with _connect(server_url) as server:
        for statement in statements:
            server.execute(statement)


def _connect(url: str) -> Any:
    """Waits for a server that is still starting."""
    import psycopg  # Slow to load, and most runs never need it.

    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return psycopg.connect(url, autocommit=True)
        except psycopg.OperationalError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
