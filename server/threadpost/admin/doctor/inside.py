"""The Domain's own machine, storage and work."""

import asyncio
import io
import math
import secrets
from collections.abc import AsyncIterator

from sqlalchemy import text

from threadpost.admin.disk import free_bytes
from threadpost.admin.doctor.findings import Finding, Site, fault, fine, warning
from threadpost.admin.token import ADMIN_TOKEN_FILE, METRICS_TOKEN_FILE
from threadpost.admin.vitals import HEARTBEAT_SECONDS, read_vitals
from threadpost.core.settings import MIB, Settings
from threadpost.core.transaction import Transaction
from threadpost.files.store import open_blob_store
from threadpost.peers.keyring import KEY_FILE

_HOUR_SECONDS = 3600
_STALE_BACKUP_HOURS = 48
_LOW_DISK_FLOORS = 10


async def check_database(site: Site) -> AsyncIterator[Finding]:
    if site.db.backend.is_embedded:
        yield fine("SQLite answers, with this release's schema.")
        return
    if await site.db.read(Transaction.scalar, text("SHOW fsync")) == "off":
        yield fault("PostgreSQL has fsync off, so a power cut loses accepted mail. Turn it on.")
    else:
        yield fine("PostgreSQL answers, with this release's schema, and syncs each commit.")


async def check_storage(site: Site) -> AsyncIterator[Finding]:
    free, floor = free_bytes(site.settings), site.settings.min_free_disk_bytes
    room = f"{free // MIB} MiB of disk are free"
    if free < floor:
        yield fault(f"{room}, under min_free_disk_bytes, so new mail is refused. Free some space.")
    elif free < _LOW_DISK_FLOORS * floor:
        yield warning(f"{room}. New mail is refused under {floor // MIB} MiB.")
    else:
        yield fine(f"{room}.")
    yield await asyncio.to_thread(_try_store, site.settings)


def _try_store(settings: Settings) -> Finding:
    store, content = open_blob_store(settings), secrets.token_bytes(32)
    key = f"{content.hex()}-doctor"
    store.put(key, io.BytesIO(content))
    read = b"".join(store.read(key, 0, len(content)))
    store.delete(key)
    if read != content:
        return fault("A file came back changed. Check the setting blob_url.")
    return fine("A file can be written, read and deleted.")


async def check_secrets(site: Site) -> AsyncIterator[Finding]:
    folder = site.settings.data_dir
    paths = [folder, *(folder / name for name in (KEY_FILE, ADMIN_TOKEN_FILE, METRICS_TOKEN_FILE))]
    exposed = [path for path in paths if path.exists() and path.stat().st_mode & 0o007]
    for path in exposed:
        yield warning(f"Other users may read {path}. Run `chmod o-rwx` on it.")
    if not exposed:
        yield fine("Other users can read neither the data folder nor its keys.")


async def check_worker(site: Site) -> AsyncIterator[Finding]:
    vitals = await site.db.read_at_length(read_vitals)
    if vitals.heartbeat_age > 3 * HEARTBEAT_SECONDS:
        yield fault("No worker is running, so no mail leaves. Run `threadpost serve` or `worker`.")
    elif (hours := vitals.oldest_delivery_age / _HOUR_SECONDS) > 1:
        yield warning(f"A delivery has waited {hours:.0f} hours. See `threadpost queue list`.")
    else:
        yield fine(f"A worker is running. Jobs waiting: {sum(vitals.jobs.values())}.")


async def check_backup(site: Site) -> AsyncIterator[Finding]:
    hours = (await site.db.read_at_length(read_vitals)).backup_age / _HOUR_SECONDS
    age = "There is none yet." if math.isinf(hours) else f"The last is {hours:.0f} hours old."
    yield warning(f"{age} Run `threadpost backup`.") if hours > _STALE_BACKUP_HOURS else fine(age)
