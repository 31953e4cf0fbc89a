"""The connections of one listener, so that no client takes all of a process's file descriptors."""

import resource
from collections import Counter
from ipaddress import ip_address, ip_network

from threadpost.accounts.client import Client

MOST_FROM_A_CLIENT = 1000
_LOOPBACK = ["127.0.0.0/8", "::1"]
_MOST_FILES = 65536


def allow_many_files() -> None:
    """The usual soft limit, 1,024, is kept low only for the sake of `select`."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < (wanted := min(_MOST_FILES, hard % 2**64)):  # no limit is -1
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class Crowd:
    def __init__(self, trusted_proxies: list[str]) -> None:
        self._proxies = [ip_network(one) for one in (*_LOOPBACK, *trusted_proxies)]
        self._open: Counter[str] = Counter()

    def enter(self, ip: str) -> bool:
        """Whether there is room. Call `leave` either way. A proxy brings many clients."""
        self._open[network := Client(ip).network] += 1
        return self._open[network] <= MOST_FROM_A_CLIENT or any(
            ip_address(ip) in proxy for proxy in self._proxies
        )

    def leave(self, ip: str) -> None:
        self._open[network := Client(ip).network] -= 1
        if not self._open[network]:
            del self._open[network]
