import sys
from pathlib import Path
from typing import Annotated

import typer

from threadpost_cli.options import DataDir


def serve(
    host: Annotated[str, typer.Option(help="Where people and peers connect.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    tls_cert: Annotated[Path | None, typer.Option(help="Without it, plain HTTP.")] = None,
    tls_key: Path | None = None,
    admin_host: str = "127.0.0.1",
    admin_port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    no_worker: Annotated[bool, typer.Option("--no-worker", help="Leave that to `worker`.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Run the API, the web client and the worker. Migrates first."""
    _leave_out_extras()
    from threadpost.migrations.upgrade import migrate
    from threadpost_cli.listeners import listen
    from threadpost_cli.opening import open_database
    from threadpost_cli.process import run_process
    from threadpost_cli.running import Listeners

    with open_database(any_schema=True) as db:
        listeners = Listeners(listen(host, port, tls_cert, tls_key), listen(admin_host, admin_port))
        migrate(db)  # only now: a port that is taken may mean that the old release still runs
        run_process(db, listeners, with_worker=not no_worker)


def worker(data_dir: DataDir = None) -> None:
    """Run a worker on its own. Any number may run."""
    _leave_out_extras()
    from threadpost_cli.opening import open_database
    from threadpost_cli.process import run_process

    with open_database() as db:
        run_process(db, None, with_worker=True)


def _leave_out_extras() -> None:
    """Our libraries load these wherever they can: megabytes that we never use."""
    for name in ("rich", "httpx._main", "pydantic.v1", "greenlet"):
        sys.modules.setdefault(name, None)  # type: ignore[arg-type]
