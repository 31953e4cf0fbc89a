from functools import partial
from typing import Annotated

import typer

from threadpost_cli.options import AsJson, DataDir, group

app = group("See and steer what is waiting to leave.")

_JOB_ID = typer.Argument(metavar="ID", min=0, max=(1 << 63) - 1, help="From `queue list`.")
OnePeer = Annotated[str | None, typer.Option(help="Only the jobs for this Domain.")]


@app.command("list")
def list_(peer: OnePeer = None, as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """List unfinished jobs, oldest first."""
    from threadpost.admin.queue import JobFilter, list_jobs
    from threadpost_cli.listing import print_list
    from threadpost_cli.opening import open_database, read_domain

    with open_database() as db, db.snapshot() as tx:
        fetch = partial(list_jobs, tx, JobFilter(peer=peer and read_domain(peer)))
        columns = ("id", "kind", "peer", "address", "state", "next_attempt_at", "error")
        print_list(fetch, columns, as_json=as_json)


@app.command()
def retry(
    job_id: Annotated[int | None, _JOB_ID] = None, peer: OnePeer = None, data_dir: DataDir = None
) -> None:
    """Try failing jobs now: one, a peer's, or all."""
    from threadpost.outbox.intervene import retry_now
    from threadpost_cli.opening import open_database, read_domain

    with open_database() as db, db.transaction() as tx:
        count = retry_now(tx, job_id, peer and read_domain(peer))
    typer.echo(f"Jobs to be tried now: {count}.")


@app.command()
def drop(job_id: Annotated[int, _JOB_ID], data_dir: DataDir = None) -> None:
    """Give up on a job. Its author gets a bounce."""
    from threadpost.outbox import intervene
    from threadpost_cli.opening import open_database

    with open_database() as db, db.transaction() as tx:
        intervene.drop(tx, job_id)
    typer.echo(f"Dropped job {job_id}.")
