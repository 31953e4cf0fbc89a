"""Chooses ports, so that several stacks can run on one machine."""

import random
import socket

from deploy.cast import DOMAINS

PREFERRED = {
    "proxy": 8026,
    "sink": 4566,
    **{domain.nickname: domain.port for domain in DOMAINS},
    **{f"{domain.nickname}-admin": domain.port + 1000 for domain in DOMAINS},
}
NAMES = (*PREFERRED, "proxy-tls", "smtp", "peer", "postgres")

# Beneath the range that the kernel hands out, or a stopped Domain could lose its port to a client.
BLOCKS = range(20_000, 32_000, len(NAMES))


def choose_ports(prefer_documented: bool) -> dict[str, int]:
    """The proxy never stops, so its port stands for the whole set of a stack that is up."""
    for start in random.sample(BLOCKS, len(BLOCKS)):
        ports = dict(zip(NAMES, range(start, start + len(NAMES)), strict=True))
        if all(map(_is_free, ports.values())):
            break
    if prefer_documented and _is_free(PREFERRED["proxy"]):
        ports |= {name: port for name, port in PREFERRED.items() if _is_free(port)}
    return ports


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
