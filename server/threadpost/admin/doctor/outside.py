"""The Domain as its peers find it."""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator
from email.utils import parsedate_to_datetime

from sqlalchemy import select

from threadpost.admin.doctor.findings import Finding, Site, fault, fine, warning
from threadpost.core.clock import DAY, SECOND
from threadpost.core.transaction import Transaction
from threadpost.federation.kinds import own_descriptor
from threadpost.outbox.tables import attempts, jobs
from threadpost.peers.allowlist import is_allowed
from threadpost.peers.client import Unreachable, tls_context
from threadpost.peers.directory import read_descriptor
from threadpost.peers.guard import find_targets
from threadpost.peers.succession import follow_rotations
from threadpost.peers.tables import peers
from threadpost.protocol.descriptor import DESCRIPTOR_PATH, host_of
from threadpost.protocol.signature import DATE_WINDOW
from threadpost.registrar.checkup import check_registrars

_RENEW_WITHIN_DAYS = 14
_CONNECT_SECONDS = 10
_PEERS_ASKED = 5
_NOTABLE_SKEW_SECONDS = 60
_MEND_CLOCK = "Run NTP on whichever is wrong."


async def check_dns(site: Site) -> AsyncIterator[Finding]:
    host, routes = host_of(site.settings.domain), site.settings.connect_to
    try:
        addresses = ", ".join(address for address, _ in await find_targets(host, routes))
    except OSError as error:
        yield fault(f"{error}. Give {host} an A or AAAA record with this server's public address.")
        return
    if routes.keys() & {host, "*"}:
        yield warning(f"DNS was not asked, since connect_to leads {host} to {addresses}.")
    else:
        yield fine(f"{host} is {addresses}.")


async def check_certificate(site: Site) -> AsyncIterator[Finding]:
    host = host_of(site.settings.domain)
    try:
        days = (await _expiry(site, host) - time.time()) * SECOND / DAY
    except ssl.SSLCertVerificationError as error:
        reason = error.verify_message.rstrip(".")
        yield fault(f"{reason}. Serve a public CA's certificate for {host}, with its chain.")
    except OSError as error:
        yield fault(f"No TLS at {host}: {str(error) or 'no answer'}. Is port 443 open and served?")
    else:
        text = f"It is valid for {host}, for {days:.0f} more days."
        yield fine(text) if days > _RENEW_WITHIN_DAYS else warning(f"{text} Renew it.")


async def _expiry(site: Site, host: str) -> float:
    """Of the first address that takes a connection, as a peer would try them."""
    failure = OSError()
    for address, port in await find_targets(host, site.settings.connect_to):
        tls = tls_context(site.settings)
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                _, writer = await asyncio.open_connection(
                    address, port, ssl=tls, server_hostname=host
                )
        except ssl.SSLError:
            raise
        except OSError as error:
            failure = error
        else:
            not_after = writer.get_extra_info("peercert")["notAfter"]
            writer.transport.abort()
            return ssl.cert_time_to_seconds(not_after)
    raise failure


async def check_descriptor(site: Site) -> AsyncIterator[Finding]:
    domain = site.settings.domain
    url = f"https://{host_of(domain)}{DESCRIPTOR_PATH}"
    await site.db.read(follow_rotations)
    own = own_descriptor(site.settings, site.db.clock.now())
    try:
        served = read_descriptor(domain, await site.client.get(domain, DESCRIPTOR_PATH))
    except Unreachable as error:
        yield fault(f"{url}: {error}. Lead that URL to `threadpost serve`, with no redirect.")
        return
    if served.public_key != own.public_key:
        yield fault(f"{url} shows another key than signing.key. Is it another server's?")
    elif served != own:
        yield warning("The running server has other settings than these. Restart it.")
    else:
        yield fine(f"{url} shows this Domain's key.")


async def check_registrar(site: Site) -> AsyncIterator[Finding]:
    async for level, text in check_registrars(site.settings, site.directory):
        yield Finding(level, text)


async def check_clock(site: Site) -> AsyncIterator[Finding]:
    """Against what peers have complained of, and the `Date` of a few of their answers."""
    complaints = await site.db.read_at_length(_complaints)
    for peer, detail in complaints.items():
        yield fault(f"{peer} refuses our mail, saying: {detail} {_MEND_CLOCK}")
    names = await site.db.read_at_length(_recent_peers)
    answers = await asyncio.gather(*(_skew_of(site, name) for name in names))
    skews = {name: skew for name, skew in zip(names, answers, strict=True) if skew is not None}
    notable = {name: skew for name, skew in skews.items() if abs(skew) > _NOTABLE_SKEW_SECONDS}
    for name, skew in notable.items():
        side = "ahead of" if skew > 0 else "behind"
        level = fault if abs(skew) * SECOND > DATE_WINDOW else warning
        yield level(f"The clock of {name} is {abs(skew)} seconds {side} ours. {_MEND_CLOCK}")
    if not (complaints or notable):
        yield fine(f"It agrees with {', '.join(skews)}." if skews else "No peer to compare with.")


def _complaints(tx: Transaction) -> dict[str, str]:
    query = select(jobs.c.peer, attempts.c.detail).join_from(jobs, attempts).order_by(attempts.c.id)
    is_stale = (jobs.c.error == "stale_request") & (attempts.c.error == jobs.c.error)
    return {
        row[0]: row[1] for row in tx.execute(query.where(jobs.c.finished_at.is_(None), is_stale))
    }


def _recent_peers(tx: Transaction) -> list[str]:
    pinned = select(peers.c.domain).where(peers.c.fetched_at.is_not(None))
    recent = tx.all(pinned.order_by(peers.c.fetched_at.desc()).limit(_PEERS_ASKED))
    return [row.domain for row in recent if is_allowed(tx, row.domain)]


async def _skew_of(site: Site, peer: str) -> int | None:
    try:
        date = (await site.client.get(peer, DESCRIPTOR_PATH)).headers.get("date", "")
        return round(parsedate_to_datetime(date).timestamp() - time.time())
    except (Unreachable, ValueError, OverflowError):
        return None
