from typing import Annotated

import typer

from threadpost_cli.options import DataDir


def init(
    domain: Annotated[str, typer.Argument(help="What follows the @ in its addresses.")],
    data_dir: DataDir = None,
) -> None:
    """Make the data folder: settings, key, database and admin token."""
    import shlex

    from threadpost.core.settings import DEFAULT_DATA_DIR, find_data_dir
    from threadpost.protocol.descriptor import host_of
    from threadpost_cli.founding import found_domain
    from threadpost_cli.opening import read_domain

    folder = find_data_dir()
    domain = found_domain(folder, read_domain(domain)).domain
    is_default = folder == DEFAULT_DATA_DIR.absolute()
    where = "" if is_default else f" --data-dir {shlex.quote(str(folder))}"
    typer.echo(
        f"Made {domain} in {folder}.\n\n"
        "Other Domains will look for it on port 443 of this DNS record:\n"
        f"  {host_of(domain)}.  IN  A  <this server's public address>\n\n"
        "Next:\n"
        f"  threadpost account add you@{domain}{where}\n"
        f"  threadpost serve{where}"
    )
