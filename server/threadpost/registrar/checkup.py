"""Whether this Domain can reach people who have no Domain, for `threadpost doctor`."""

from collections.abc import AsyncIterator
from typing import Literal

from threadpost.core.settings import Settings
from threadpost.peers.client import Unreachable
from threadpost.peers.directory import Directory, NotAllowed, NotFederated
from threadpost.protocol.registrar import PENDING_PATH, hash_of
from threadpost.registrar.calls import call

Finding = tuple[Literal["ok", "warning", "fault"], str]


async def check_registrars(settings: Settings, directory: Directory) -> AsyncIterator[Finding]:
    for finding in _check_settings(settings):
        yield finding
    if settings.registrar:
        for peer in settings.registrar_peers:
            fault = await _check_offer(directory, peer, "registrar")
            yield fault or await _check_peer(settings, directory, peer)
    elif settings.default_registrar:
        for name in (settings.default_registrar, *settings.fallback_registrars):
            fault = await _check_offer(directory, name, "resolve")
            yield fault or ("ok", f"{name} is a Registrar.")


def _check_settings(settings: Settings) -> list[Finding]:
    found: list[Finding] = []
    if not settings.has_registrar:
        remedy = "Set registrar = true and mail_url, or name a default_registrar."
        found.append(("warning", f"Mail to people who have no Domain will bounce. {remedy}"))
    elif settings.registrar and settings.mail_url is None:
        found.append(("fault", "This is a Registrar, and its invitations wait. Set mail_url."))
    elif settings.registrar:
        found.append(("ok", "This Domain is its own Registrar."))
    if settings.registrar and (settings.default_registrar or settings.fallback_registrars):
        found.append(("warning", "A Registrar uses no other. Move those names to registrar_peers."))
    if settings.registrar_peers and not settings.registrar:
        found.append(("warning", "registrar_peers does nothing without registrar = true."))
    return found


async def _check_offer(directory: Directory, name: str, ability: str) -> Finding | None:
    try:
        await directory.describe(name)
        descriptor = (await directory.refresh(name)).descriptor
    except (NotAllowed, NotFederated, Unreachable) as error:
        return "fault", f"The Registrar {name} cannot be used: {error}. Check the name."
    if not descriptor.offers(ability):
        return "fault", f"{name} does not offer `{ability}`. Name another Registrar."
    return None


async def _check_peer(settings: Settings, directory: Directory, peer: str) -> Finding:
    outcome = await call(directory, peer, PENDING_PATH, {"hash": hash_of("")})
    if outcome.error == "not_found":
        return "ok", f"{peer} is a peer Registrar."
    if outcome.error == "not_registrar":
        return "fault", f"Ask the operator of {peer} to add {settings.domain} to registrar_peers."
    return "fault", f"The peer Registrar {peer} refuses us: {outcome.detail or outcome.error}"
