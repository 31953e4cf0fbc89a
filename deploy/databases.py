"""Makes and drops databases on the stack's PostgreSQL server."""

import psycopg
from psycopg import sql


def create_database(server_url: str, name: str) -> str:
    """Makes the database unless it exists, and gives its URL."""
    with psycopg.connect(server_url, autocommit=True) as server:
        if not server.execute("SELECT FROM pg_database WHERE datname = %s", [name]).rowcount:
            server.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
    return f"{server_url.rsplit('/', 1)[0]}/{name}"


def drop_database(server_url: str, name: str) -> None:
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(sql.SQL("DROP DATABASE {} WITH (FORCE)").format(sql.Identifier(name)))
