"""How an address would be reached, for a client to show while its person writes."""

import asyncio

from threadpost.accounts.people import find_people
from threadpost.core.addresses import domain_of, is_daemon
from threadpost.core.clock import MINUTE
from threadpost.core.database import Database
from threadpost.core.rates import Limit, spend
from threadpost.mailbox.schemas import Reach
from threadpost.peers.client import Unreachable
from threadpost.peers.directory import Directory, NotAllowed, NotFederated

_PATIENCE_SECONDS = 5  # the fetch goes on, so asking again may tell
_LOOKUPS_PER_MINUTE = 300


async def find_reach(db: Database, directory: Directory, account_id: int, address: str) -> Reach:
    # Each may cost a fetch from a host that the caller names, or tell that someone is here.
    limit = Limit(f"reach {account_id}", _LOOKUPS_PER_MINUTE, MINUTE, "look-ups in a minute")
    await db.write(spend, [limit])
    if is_daemon(address):
        return "unreachable"
    if domain_of(address) == db.settings.domain:
        return "local" if await db.read(find_people, [address]) else "unreachable"
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await directory.describe(domain_of(address))
    except NotFederated:
        return "by_invitation" if db.settings.has_registrar else "unreachable"
    except NotAllowed:
        return "unreachable"
    except (Unreachable, TimeoutError):
        return "unknown"
    return "federated"
