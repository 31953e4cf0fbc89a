import typer

from threadpost_cli.options import AsJson, DataDir


def doctor(as_json: AsJson = False, data_dir: DataDir = None) -> None:
    """Check DNS, certificate, descriptor, clock, mail and storage, and say what to fix."""
    import asyncio

    from pydantic_core import to_json

    from threadpost.admin.doctor.examine import CHECKS, examine
    from threadpost.admin.doctor.findings import Site
    from threadpost.core.errors import SetupError
    from threadpost_cli.listing import printable
    from threadpost_cli.mail_check import check_mail
    from threadpost_cli.opening import open_database
    from threadpost_cli.running import reaching_peers

    async def run() -> list[dict[str, str]]:
        async with reaching_peers(db) as (client, directory):
            return await examine(Site(db, client, directory), CHECKS | {"mail": check_mail})

    with open_database() as db:
        found = asyncio.run(run())
    lines = (printable("{level:8}{check:13}{text}".format(**one)) for one in found)
    typer.echo(to_json({"items": found}, indent=2) if as_json else "\n".join(lines))
    if faulty := dict.fromkeys(one["check"] for one in found if one["level"] == "fault"):
        raise SetupError(f"To be mended: {', '.join(faulty)}.")
