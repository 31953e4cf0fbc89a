"""Running the checks, side by side, so that one that fails or hangs hides no other."""

import asyncio
from collections.abc import Mapping

from threadpost.admin.doctor import inside, outside
from threadpost.admin.doctor.findings import Check, Finding, Site, fault
from threadpost.core.errors import SetupError

_PATIENCE_SECONDS = 60

CHECKS: dict[str, Check] = {
    "dns": outside.check_dns,
    "certificate": outside.check_certificate,
    "descriptor": outside.check_descriptor,
    "clock": outside.check_clock,
    "registrar": outside.check_registrar,
    "database": inside.check_database,
    "storage": inside.check_storage,
    "secrets": inside.check_secrets,
    "worker": inside.check_worker,
    "backup": inside.check_backup,
}


async def examine(site: Site, checks: Mapping[str, Check]) -> list[dict[str, str]]:
    found = await asyncio.gather(*(_run(check, site) for check in checks.values()))
    return [
        {"check": name, **finding._asdict()}
        for name, findings in zip(checks, found, strict=True)
        for finding in findings
    ]


async def _run(check: Check, site: Site) -> list[Finding]:
    findings = []
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            async for finding in check(site):
                findings.append(finding)
    except (OSError, SetupError) as error:
        findings.append(fault(str(error) or f"No answer in {_PATIENCE_SECONDS} seconds."))
    return findings
