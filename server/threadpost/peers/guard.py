"""The address guard (9.2): a peer's name never leads us into a private network."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from aiohttp.abc import AbstractResolver, ResolveResult

Resolve = Callable[[str], Awaitable[list[str]]]

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# uvloop runs two look-ups at a time, so two names with dead servers would hold up all the others.
_look_ups = ThreadPoolExecutor(256, "dns")


class NoSuchHost(OSError):
    """The name has no address that we may connect to."""


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        inner = address.ipv4_mapped or address.sixtofour
        if address in _NAT64:
            inner = IPv4Address(address.packed[-4:])
        if inner is not None:
            return is_public(str(inner))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast


async def look_up_in_dns(host: str) -> list[str]:
    look_up = partial(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    try:
        found = await asyncio.get_running_loop().run_in_executor(_look_ups, look_up)
    except socket.gaierror as error:
        if error.errno in (socket.EAI_NONAME, socket.EAI_NODATA):
            raise NoSuchHost(f"{host} is not in DNS") from error
        raise
    return [str(entry[4][0]) for entry in found]


async def find_targets(
    host: str, routes: Mapping[str, str], resolve: Resolve = look_up_in_dns
) -> list[tuple[str, int]]:
    """The very addresses to connect to, so that no second look-up can give another answer."""
    if route := routes.get(host) or routes.get("*"):
        target, _, port = route.rpartition(":")
        try:
            return [(address, int(port)) for address in await resolve(target.strip("[]"))]
        except NoSuchHost as error:  # the operator's route is down, which says nothing of the peer
            raise OSError(str(error)) from None
    if public := [address for address in await resolve(host) if is_public(address)]:
        return [(address, 443) for address in public]
    raise NoSuchHost(f"{host} has no public address")


class GuardedResolver(AbstractResolver):
    """`find_targets`, as aiohttp asks for it."""

    def __init__(self, routes: Mapping[str, str]) -> None:
        self._routes = routes

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=target_port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST | socket.AI_NUMERICSERV,
            )
            for address, target_port in await find_targets(host, self._routes)
        ]

    async def close(self) -> None:
        pass
